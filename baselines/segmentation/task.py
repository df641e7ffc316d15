"""The segmentation task: texts in, sentences of tokens out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.cells import one_spacing
from baselines.core.files.columns import Tables
from baselines.core.files.formats import names_json, names_table
from baselines.core.interfaces import TABLE, Examples, Rows, StreamedTask
from baselines.core.review import Figure, Label, Mistake
from baselines.corpora.plain_texts import INPUTS
from baselines.segmentation.formats import reading, records, treebank
from baselines.segmentation.formats.running import TEXT_ID
from baselines.segmentation.metric import SegmentationMetric, levels_of
from baselines.segmentation.naeval import is_naevals
from baselines.segmentation.review import review
from baselines.segmentation.segments import (
    Segmentation,
    Sentence,
    Text,
    apart,
    gaps_after,
    gaps_tell_sentences,
    joined,
    sentences_of,
    tokenised_sample,
)

WRITERS = {"conllu": treebank.write, "jsonl": records.write_predictions, "udeval": treebank.write_for_udeval}


class SegmentationTask(StreamedTask[Text, Segmentation]):
    metric = SegmentationMetric()
    inputs_name = "texts"
    formats = tuple(WRITERS)
    tables = Tables(records.ROLES, INPUTS)
    agreement_scores = ("sentence_f1", "token_f1")
    submission_help = (
        "CoNLL-U, with the sentences of all the texts in their order. Only the ids and the forms are read, "
        "so the other eight fields may be `_`. The forms must have every character of the texts, unchanged, "
        "apart from white space."
    )

    def stream_inputs(self, path: Path) -> Iterable[Text]:
        return reading.stream_texts(path)

    def read_examples(self, path: Path) -> Examples[Text, Segmentation]:
        return reading.read_examples(path)

    def write_examples(self, path: Path, examples: Examples[Text, Segmentation]) -> None:
        records.write_examples(path, examples)

    def shuffled(self, examples: Examples[Text, Segmentation]) -> Examples[Text, Segmentation]:
        if is_naevals(examples.inputs):
            raise UserError("Naeval's texts show where the sentences end. For a contest, name split=test.")
        parts = [(record.text, examples.gold.get(record.id, ())) for record in examples.inputs]
        if sample := tokenised_sample(parts):
            raise UserError(
                f"The texts are the gold's tokens with spaces between them, as in {sample!r:.80}, so they "
                'would give the answers away. Put the raw text in each `# text` comment or "text" key. '
                "To score sentences alone, give the gold as one sentence on each line."
            )
        if gaps_tell_sentences(parts):
            raise UserError(
                "The line breaks or spaces in the texts show where the gold's sentences end. Give the raw "
                'text, with only its own gaps, in the "text" key of JSON Lines, beside "sentences".'
            )
        return examples

    def cut_into_pieces(self, examples: Examples[Text, Segmentation]) -> Examples[Text, Segmentation]:
        """A CoNLL-U file is one text, so the pieces are the gold sentences."""
        pieces, gold = [], dict[str, Segmentation]()
        for record in examples.inputs:
            if not examples.gold.get(record.id):
                pieces.append(record)
            whole = record.text, examples.gold.get(record.id, ())
            for number, ((text, own), gap) in enumerate(
                zip(apart(*whole), gaps_after(*whole), strict=False), 1
            ):
                pieces.append(Text(id := f"{record.id}-{number}", text, gap=gap))
                gold[id] = own
        return Examples(pieces, gold)

    def join_pieces(self, pieces: Examples[Text, Segmentation]) -> Examples[Text, Segmentation]:
        parts = ((piece.text, pieces.gold[piece.id]) for piece in pieces.inputs)
        text, gold = joined(parts, (piece.gap for piece in pieces.inputs))
        return Examples([Text(TEXT_ID, text)], {TEXT_ID: gold})

    def describe_data(self, examples: Examples[Text, Segmentation]) -> str:
        tokens = sum(sum(map(len, gold)) for gold in examples.gold.values() if "token" in levels_of(gold))
        return f"{sum(map(len, examples.gold.values())):,} sentences, {tokens:,} tokens"

    def format_for(self, output: Path) -> str:
        return TABLE if names_table(output) else "jsonl" if names_json(output) else "conllu"

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Text:
        return Text(id, text)

    def answer(self, record: Text, prediction: Segmentation) -> list[Sentence]:
        return sentences_of(record.text, prediction)

    def answer_cells(self, record: Text, prediction: Segmentation) -> dict[str, Any]:
        sentences = [sentence.text for sentence in self.answer(record, prediction)]
        return {"sentences": sentences, "tokens": records.forms(record.text, prediction)}

    def is_gold(self, prediction: Segmentation, gold: Segmentation) -> bool:
        return all(spans(prediction) == spans(gold) for spans in levels_of(prediction, gold).values())

    def read_predictions(self, path: Path, inputs: Sequence[Text]) -> dict[str, Segmentation]:
        return reading.read_predictions(path, inputs)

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
        return "\n".join(" | ".join(map(one_spacing, tokens)) for tokens in sentences)

    def draw(self, record: Text, prediction: Segmentation) -> list[Figure]:
        return [
            Figure(text, [Label(start, stop) for start, stop in tokens], caption=f"Sentence {number}")
            for number, (text, [tokens]) in enumerate(apart(record.text, prediction), start=1)
        ]

    def review(
        self, examples: Examples[Text, Segmentation], predictions: Mapping[str, Segmentation], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, predictions)
