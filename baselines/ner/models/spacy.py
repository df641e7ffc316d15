"""A spaCy pipeline that the user has installed or trained, to be scored and timed beside our tagger."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError, first_line
from baselines.core.interfaces import Baseline, Examples
from baselines.core.settings import BatchSize, Role, as_list
from baselines.ner.spans import Document, Span, Spans, trim

CONFIG, WEIGHTS = "config.cfg", "pipeline.msgpack"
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
        self._nlp.config.to_disk(folder / CONFIG)
        (folder / WEIGHTS).write_bytes(self._nlp.to_bytes())

    def load(self, folder: Path) -> None:
        advice = "Install the spaCy that made the run, and the packages of the pipeline's components."
        with _loading(f"the spaCy pipeline in {folder}", advice) as spacy:
            blank = spacy.util.load_model_from_config(spacy.util.load_config(folder / CONFIG))
            self._nlp = blank.from_bytes((folder / WEIGHTS).read_bytes())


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
