"""The segmentation task: texts in, sentences of tokens out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.tables import find_column, names_table
from baselines.core.interfaces import TABLE, Examples, Rows, StreamedTask
from baselines.core.records import names_jsonl
from baselines.core.review import Mistake
from baselines.segmentation.formats import plain, records, treebank
from baselines.segmentation.metric import SegmentationMetric
from baselines.segmentation.naeval import is_naevals
from baselines.segmentation.review import review
from baselines.segmentation.segments import Segmentation, Sentence, Text, joined, on_one_line, sentences_of

WRITERS = {"conllu": treebank.write, "jsonl": records.write_predictions, "udeval": treebank.write_for_udeval}


class SegmentationTask(StreamedTask[Text, Segmentation]):
    metric = SegmentationMetric()
    inputs_name = "texts"
    formats = tuple(WRITERS)
    label_columns = ("sentences", "tokens")
    agreement_scores = ("sentence_f1", "token_f1")
    submission_help = (
        "CoNLL-U, with the sentences of all the texts in their order. Only the ids and the forms are read, "
        "so the other eight fields may be `_`. The forms must have every character of the texts, unchanged, "
        "apart from white space."
    )

    def stream_inputs(self, path: Path) -> Iterable[Text]:
        if path.is_dir():
            return plain.read_folder(path)
        if records.has_records(path):
            return records.stream_texts(path)
        return treebank.read_examples(path).inputs if treebank.is_conllu(path) else [plain.read_file(path)]

    def read_examples(self, path: Path) -> Examples[Text, Segmentation]:
        return records.read_examples(path) if records.has_records(path) else treebank.read_examples(path)

    def write_examples(self, path: Path, examples: Examples[Text, Segmentation]) -> None:
        records.write_examples(path, examples)

    def shuffled(self, examples: Examples[Text, Segmentation]) -> Examples[Text, Segmentation]:
        if is_naevals(examples.inputs):
            raise UserError("Naeval's texts show where the sentences end. For a contest, name split=test.")
        return examples

    def cut_into_pieces(self, examples: Examples[Text, Segmentation]) -> Examples[Text, Segmentation]:
        """A CoNLL-U file is one text, so the pieces are the gold sentences."""
        pieces, gold = [], dict[str, Segmentation]()
        for record in examples.inputs:
            if not examples.gold.get(record.id):
                pieces.append(record)
            for number, s in enumerate(sentences_of(record.text, examples.gold.get(record.id, ())), start=1):
                pieces.append(Text(id := f"{record.id}-{number}", s.text))
                gold[id] = (tuple((token.start - s.start, token.stop - s.start) for token in s.tokens),)
        return Examples(pieces, gold)

    def join_pieces(self, pieces: Examples[Text, Segmentation]) -> Examples[Text, Segmentation]:
        text, gold = joined((piece.text, pieces.gold[piece.id]) for piece in pieces.inputs)
        return Examples([Text(treebank.TEXT_ID, text)], {treebank.TEXT_ID: gold})

    def describe_data(self, examples: Examples[Text, Segmentation]) -> str:
        sentences = [tokens for gold in examples.gold.values() for tokens in gold]
        return f"{len(sentences):,} sentences, {sum(map(len, sentences)):,} tokens"

    def format_for(self, output: Path) -> str:
        return TABLE if names_table(output) else "jsonl" if names_jsonl(output) else "conllu"

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Text:
        return Text(id, text)

    def text_column(self, path: Path) -> str | None:
        return find_column(path, ["text"]) if path.is_file() and records.is_table(path) else None

    def answer(self, record: Text, prediction: Segmentation) -> list[Sentence]:
        return sentences_of(record.text, prediction)

    def answer_cells(self, record: Text, prediction: Segmentation) -> dict[str, Any]:
        sentences = [sentence.text for sentence in self.answer(record, prediction)]
        return {"sentences": sentences, "tokens": records.forms(record.text, prediction)}

    def read_predictions(self, path: Path, inputs: Sequence[Text]) -> dict[str, Segmentation]:
        read = records.read_predictions if records.has_records(path) else treebank.read_predictions
        return read(path, inputs)

    def write_predictions(
        self,
        path: Path,
        examples: Examples[Text, Segmentation],
        predictions: Mapping[str, Segmentation],
        format: str,
    ) -> None:
        """Another system's file may have left Naeval's texts unanswered."""
        answered = examples.select(record for record in examples.inputs if record.id in predictions)
        super().write_predictions(path, answered, predictions, format)

    def write_stream(self, path: Path, answers: Iterable[tuple[Text, Segmentation]], format: str) -> None:
        WRITERS[format](path, answers)

    def show(self, record: Text, prediction: Segmentation) -> str:
        sentences = records.forms(record.text, prediction)
        return "\n".join(" | ".join(map(on_one_line, tokens)) for tokens in sentences)

    def review(
        self, examples: Examples[Text, Segmentation], predictions: Mapping[str, Segmentation], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, predictions)
