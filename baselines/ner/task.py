"""The NER task: documents in, flat character spans out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Rows, StreamedTask
from baselines.core.reading import plain_name
from baselines.core.review import Mistake
from baselines.ner import formats
from baselines.ner.metric import TokenF1
from baselines.ner.review import review
from baselines.ner.spans import Document, Spans


class NerTask(StreamedTask[Document, Spans]):
    metric = TokenF1()
    inputs_name = "documents"
    formats = ("jsonl", "factru")
    folder_formats = ("factru",)
    submission_help = (
        'JSON Lines, one line a document: `{"id": "1", "spans": [{"start": 0, "stop": 6, "type": "LOC"}]}`. '
        "Offsets count characters from 0, `stop` is exclusive, and spans do not overlap."
    )

    def stream_inputs(self, path: Path) -> Iterable[Document]:
        return formats.stream_documents(path)

    def read_examples(self, path: Path) -> Examples[Document, Spans]:
        return formats.read_examples(path)

    def write_examples(self, path: Path, examples: Examples[Document, Spans]) -> None:
        formats.write_documents(path, ((d, examples.gold.get(d.id)) for d in examples.inputs))

    def labels_in(self, gold: Spans) -> list[str]:
        return [span.type for span in gold]

    def format_for(self, output: Path) -> str:
        if plain_name(output).suffix.lower() in (".conll", ".parquet", ".ann", ".csv", ".tsv"):
            raise UserError(
                f"output={output} names another format, but spans are JSON Lines. End it in .jsonl."
            )
        return "jsonl"

    def read_predictions(self, path: Path, inputs: Sequence[Document]) -> dict[str, Spans]:
        return formats.read_predictions(path, inputs)

    def write_stream(self, path: Path, answers: Iterable[tuple[Document, Spans]], format: str) -> None:
        write = formats.write_factru if format == "factru" else formats.write_documents
        write(path, answers)

    def show(self, record: Document, prediction: Spans) -> str:
        parts, done = [], 0
        for start, stop, type in prediction:
            parts += [record.text[done:start], f"[{record.text[start:stop]} {type}]"]
            done = stop
        return "".join([*parts, record.text[done:]])

    def review(
        self, examples: Examples[Document, Spans], predictions: Mapping[str, Spans], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, predictions)
