"""The NER task: documents in, character spans out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError, some, unknown
from baselines.core.files.columns import Tables
from baselines.core.files.formats import format_to_write, names_table
from baselines.core.interfaces import TABLE, Examples, Rows, StreamedTask
from baselines.core.review import Figure, Label, Mistake
from baselines.core.settings import Role, as_list
from baselines.ner import mismatches
from baselines.ner.formats import jsonl, reading, table
from baselines.ner.formats.roles import ROLES
from baselines.ner.formats.tools import brat, segmenter
from baselines.ner.metric import TokenF1, as_scored
from baselines.ner.review import bracketed, review
from baselines.ner.spans import Document, Entity, Spans, flatten, is_flat
from baselines.ner.systems import adapters, saved

WRITERS = {format.name: format.write for format in reading.FORMATS if format.write}


class NerTask(StreamedTask[Document, Spans]):
    metric = TokenF1()
    inputs_name = "documents"
    formats = tuple(WRITERS)
    folder_formats = ("factru", "brat")
    tables = Tables(ROLES, reading.FORMATS)
    takes_sentences = True
    agreement_scores = ("span_f1", "f1")  # kappa needs a count of the non-entities, which spans do not give
    submission_help = (
        'JSON Lines, one line a document: `{"id": "1", "spans": [{"start": 0, "stop": 6, "type": "LOC"}]}`. '
        "Offsets count characters from 0, `stop` is exclusive, and spans may nest or overlap."
    )
    _tag_names: Sequence[str] = ()
    _discontinuous: str | None = None
    _system: adapters.System | None = None

    def __init__(
        self,
        name: Annotated[str, Role.FIXED],
        labels: list[str] | str | None = None,
        replies_of: str | None = None,
        discontinuous: str | None = "cover",  # as in a stored run whose config lacks the key
    ) -> None:
        super().__init__(name)
        if discontinuous not in (None, *brat.DISCONTINUOUS):
            raise unknown("discontinuous", discontinuous, brat.DISCONTINUOUS)
        self._discontinuous = discontinuous
        self._tag_names = as_list(labels)
        self._system = adapters.find_system("replies_of", replies_of) if replies_of else None

    def stream_inputs(self, path: Path) -> Iterable[Document]:
        return reading.stream_documents(path, self._tag_names)

    def read_examples(self, path: Path) -> Examples[Document, Spans]:
        return reading.read_examples(path, self._tag_names, self._discontinuous)

    def write_examples(self, path: Path, examples: Examples[Document, Spans]) -> None:
        jsonl.write_examples(path, ((d, examples.gold.get(d.id)) for d in examples.inputs))

    def require_fit_for_bundle(self) -> None:
        if self._system:
            raise UserError(
                "A competition scores JSON Lines, and not one system's saved replies. Leave replies_of= out."
            )

    def joined(self, parts: Sequence[Examples[Document, Spans]]) -> Examples[Document, Spans]:
        examples = super().joined(parts)
        return replace(examples, gold=reading.spelt_alike(examples.gold))

    def baseline_for(self, train: Examples[Document, Spans]) -> tuple[str, str] | None:
        return None if all(map(is_flat, train.gold.values())) else ("span_tagger", "the training spans nest")

    def describe_data(self, examples: Examples[Document, Spans]) -> str:
        hidden = {
            id: n for id, spans in examples.gold.items() if (n := len(spans) - len(list(flatten(spans))))
        }
        nested = f"; {sum(hidden.values()):,} spans lie in or across others, as in {some(hidden, 3)}"
        return super().describe_data(examples).replace("; labels", nested * bool(hidden) + "; labels", 1)

    def labels_in(self, gold: Spans) -> list[str]:
        return [span.type for span in gold]

    def format_for(self, output: Path) -> str:
        formats = [  # a name such as out.ann is not a folder's
            replace(format, write=None) if format.name in self.folder_formats else format
            for format in reading.FORMATS
            if format.name != "text"  # out.txt gets JSON Lines
        ]
        return TABLE if names_table(output) else format_to_write(output, formats) or "jsonl"

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Document:
        return segmenter.with_cuts(Document(id, text), fields)

    def in_parts(
        self, predict: Callable[[Sequence[Document]], dict[str, Spans]], inputs: Sequence[Document]
    ) -> dict[str, Spans]:
        return segmenter.by_sentence(predict, inputs)

    def answer(self, record: Document, prediction: Spans) -> tuple[Entity, ...]:
        at = record.offset if isinstance(record, segmenter.CutDocument) else 0
        return tuple(
            Entity(
                at + s.start, at + s.stop, s.type, record.text[s.start : s.stop], getattr(s, "score", None)
            )
            for s in prediction
        )

    def answer_cells(self, record: Document, prediction: Spans) -> dict[str, Any]:
        return table.answer_cells(record, prediction)

    def mismatches(self, examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> list[str]:
        return mismatches.find(examples, predictions)

    def carries_gold(self, predictions: Path) -> bool:
        return not self._system and reading.carries_gold(predictions, self._tag_names)

    def read_predictions(self, path: Path, inputs: Sequence[Document]) -> dict[str, Spans]:
        if self._system:
            return saved.read_predictions(path, inputs, self._system)
        return reading.read_predictions(path, inputs, self._tag_names, self._discontinuous)

    def write_stream(self, path: Path, answers: Iterable[tuple[Document, Spans]], format: str) -> None:
        WRITERS[format](path, answers)

    def as_first_read(self, examples: Examples[Document, Spans]) -> Examples[Document, Spans]:
        return replace(examples, gold={id: tuple(flatten(spans)) for id, spans in examples.gold.items()})

    def show(self, record: Document, prediction: Spans) -> str:
        return bracketed(record.text, prediction)

    def draw(self, record: Document, prediction: Spans) -> list[Figure]:
        labels = [
            Label(*span, "" if (score := getattr(span, "score", None)) is None else f"score {score:.2f}")
            for span in prediction
        ]
        return [Figure(record.text, labels, caption="" if labels else "No entities")]

    def review(
        self, examples: Examples[Document, Spans], predictions: Mapping[str, Spans], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, as_scored(examples, predictions))
