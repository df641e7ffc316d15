"""A spaCy pipeline that the user has installed or trained, to be scored and timed beside our tagger."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from zipfile import ZipFile

from baselines.core.errors import UserError, first_line
from baselines.core.interfaces import Baseline, Examples
from baselines.core.settings import BatchSize, Role, as_list
from baselines.ner.spans import Document, Span, Spans, trim

# spaCy's folder has .bin files, which a download from the Hub leaves out, and its `from_bytes` loses the
# phrases of an entity ruler.
ARCHIVE = "pipeline.zip"
MISSING = "baseline=spacy needs an extra. In a clone, run: pip install '.[spacy]'"

log = logging.getLogger(__name__)


class Spacy(Baseline[Document, Spans]):
    """`configs/baseline/ner/spacy.yaml` says what each setting does."""

    needs_training = learns_from_gold = uses_runtime = False

    def __init__(
        self,
        pipeline: Annotated[str, Role.FIXED],
        exclude: Annotated[list[str] | str | None, Role.FIXED],
        predict_batch_size: BatchSize,
    ) -> None:
        super().__init__()
        self._pipeline, self._exclude, self._batch_size = pipeline, as_list(exclude), predict_batch_size
        self._nlp: Any = None

    def prepare(self, train: Examples[Document, Spans]) -> None:
        if self._nlp is not None:
            return
        advice = (
            "Install it, as with `python -m spacy download ru_core_news_lg`, or name a pipeline's folder. "
            "baseline.exclude= leaves out components that fail."
        )
        with _loading(f"baseline.pipeline={self._pipeline}", advice) as spacy:
            self._nlp = spacy.load(self._pipeline, exclude=self._exclude)
        self.revisions[self._pipeline] = self._nlp.meta["version"]
        if not any("doc.ents" in self._nlp.get_pipe_meta(name).assigns for name in self._nlp.pipe_names):
            log.warning("No component of %s says that it finds entities, as `ner` does.", self._pipeline)

    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Spans]:
        for document in inputs:
            if len(document.text) > self._nlp.max_length:
                raise UserError(
                    f"The document {document.id!r} is over spaCy's limit of {self._nlp.max_length:,} "
                    "characters. Split it."
                )
        tagged = self._nlp.pipe((document.text for document in inputs), batch_size=self._batch_size)
        return {d.id: tuple(_spans(d.text, doc)) for d, doc in zip(inputs, tagged, strict=True)}

    def save(self, folder: Path) -> None:
        with TemporaryDirectory() as scratch, ZipFile(folder / ARCHIVE, "w") as archive:
            self._nlp.to_disk(scratch)
            for file in sorted(Path(scratch).rglob("*")):
                archive.write(file, file.relative_to(scratch))

    def load(self, folder: Path) -> None:
        advice = "Install the spaCy that made the run, and the packages of the pipeline's components."
        with _loading(str(folder / ARCHIVE), advice) as spacy, TemporaryDirectory() as scratch:
            shutil.unpack_archive(folder / ARCHIVE, scratch)
            self._nlp = spacy.load(scratch)


def _spans(text: str, doc: Any) -> Iterator[Span]:
    """spaCy makes tokens of line breaks, and an entity may end in one."""
    for entity in doc.ents:
        whitespace = "".join(filter(str.isspace, entity.text))
        if entity.text != whitespace:
            yield trim(Span(entity.start_char, entity.end_char, entity.label_), text, whitespace)


@contextmanager
def _loading(what: str, advice: str) -> Iterator[Any]:
    try:
        import spacy
    except ImportError:
        raise UserError(MISSING) from None
    try:
        yield spacy
    except Exception as error:  # each component fails in its own way
        raise UserError(f"Could not load {what}: {first_line(error)}\n{advice}") from error
