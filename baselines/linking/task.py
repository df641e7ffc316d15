"""The linking task: mentions in their documents in, an entry's id or NIL for each out."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from baselines.core.files.columns import Tables
from baselines.core.files.formats import format_to_write
from baselines.core.interfaces import Examples, Rows, StreamedTask
from baselines.core.review import Figure, Mistake
from baselines.linking import nil
from baselines.linking.formats import documents, mismatches
from baselines.linking.formats.answers import LinkedMentions, answer_cells, linked_mentions
from baselines.linking.formats.nlpcc import submission
from baselines.linking.formats.predictions import read_predictions
from baselines.linking.formats.rows import ROLES
from baselines.linking.metric import Accuracy
from baselines.linking.records import NIL, Document, Links
from baselines.linking.review import draw, review


class LinkingTask(StreamedTask[Document, Links]):
    metric = Accuracy()
    formats = ("tsv", "jsonl")
    tables = Tables(ROLES, documents.FORMATS, reads_rows=True, written=("name", "name_id", "system_id"))
    inputs_name = "documents"
    field_prompts = {"mentions": "Mentions, with commas between them (optional)"}  # noqa: RUF012
    takes_zip = False
    submission_help = (
        "A tab-separated table, one row a mention: `id` (from 1), `system-id`, `doc-id`, `name-id` (the "
        "mention's id) and `KB-id` (an entry's id, or `NIL`)."
    )

    def __init__(self, name: str, system_id: str = "baseline") -> None:
        super().__init__(name)
        self._system_id = system_id

    def stream_inputs(self, path: Path) -> Iterable[Document]:
        return (document for document, _ in documents.stream(path))

    def read_examples(self, path: Path) -> Examples[Document, Links]:
        return documents.read_examples(path)

    def write_examples(self, path: Path, examples: Examples[Document, Links]) -> None:
        documents.write_links(path, ((d, examples.gold.get(d.id, {})) for d in examples.inputs))

    def renamed(self, record: Document, gold: Links | None, id: str) -> tuple[Document, Links | None]:
        """Number the mentions in the order of the text: a file may list them, or name them, by entity."""
        listed = sorted(record.mentions, key=lambda mention: (mention.start, mention.stop))
        mentions = {old.id: old._replace(id=str(number)) for number, old in enumerate(listed, start=1)}
        links = gold and {new.id: gold[old] for old, new in mentions.items() if old in gold}
        return Document(id, record.text, tuple(mentions.values())), links

    def joined(self, parts: Sequence[Examples[Document, Links]]) -> Examples[Document, Links]:
        """Keep each document's fingerprint: a knowledge base names the sources of its assertions by it."""
        marked = [
            replace(p, inputs=[replace(d, first_id=d.first_id or d.id) for d in p.inputs]) for p in parts
        ]
        return super().joined(marked)

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Document:
        return documents.from_text(id, text, fields.get("mentions"))

    def answer(self, record: Document, prediction: Links) -> LinkedMentions:
        return linked_mentions(record, prediction)

    def answer_cells(self, record: Document, prediction: Links) -> dict[str, Any]:
        return answer_cells(self.answer(record, prediction))

    def labels_in(self, gold: Links) -> list[str]:
        return [NIL if link.entity == NIL else "linked" for link in gold.values()]

    def gold_class(self, gold: Links) -> Hashable:
        return frozenset(link.entity for link in gold.values())

    def judgements_in(self, record: Document, gold: Links) -> dict[Hashable, Hashable]:
        """Annotators may number a document's mentions differently, so the offsets name a mention."""
        links = nil.resolved({record.id: gold}, ())[record.id]
        return {(m.start, m.stop): links[m.id].entity for m in record.mentions if m.id in links}

    def read_predictions(self, path: Path, inputs: Sequence[Document]) -> dict[str, Links]:
        return read_predictions(path, inputs)

    def mismatches(self, examples: Examples[Document, Links], predictions: Mapping[str, Links]) -> list[str]:
        return mismatches.with_gold(*nil.as_scored(examples, predictions))

    def format_for(self, output: Path) -> str:
        return format_to_write(output, [documents.JSONL, documents.PUBTATOR]) or "tsv"

    def write_stream(self, path: Path, answers: Iterable[tuple[Document, Links]], format: str) -> None:
        if format == "jsonl":
            documents.write_links(path, answers)
        else:
            submission.write(path, answers, self._system_id)

    def show(self, record: Document, prediction: Links) -> str:
        lines = [record.text]
        for mention in record.mentions:
            link = prediction[mention.id]
            chosen = (f" {c.name} ({c.score:.2f})" for c in link.candidates or () if c.entity == link.entity)
            lines.append(f"  {record.name(mention)} -> {link.entity}{next(chosen, '')}")
        return "\n".join(lines)

    def draw(self, record: Document, prediction: Links) -> list[Figure]:
        return [draw(record.text, self.answer(record, prediction))]

    def review(
        self, examples: Examples[Document, Links], predictions: Mapping[str, Links], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, predictions)
