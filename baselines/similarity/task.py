"""The similarity task: a pair of words in, a number out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, unknown
from baselines.core.files.cells import as_text
from baselines.core.files.columns import Tables
from baselines.core.files.formats import names_json
from baselines.core.interfaces import TABLE, Examples, Rows, Task
from baselines.core.reading import plain_name
from baselines.core.review import Arc, Figure, Label, Mistake
from baselines.similarity.formats import table
from baselines.similarity.metric import SIGNATURES, RankAgreement
from baselines.similarity.pairs import Pair, Score, are_labels
from baselines.similarity.review import in_words, review


class SimilarityTask(Task[Pair, Score, float]):
    metric = RankAgreement()
    formats = ("csv",)
    tables = Tables(table.ROLES, table.FORMATS, is_own_format=True)
    examples_suffix, inputs_name = "csv", "pairs"
    has_near_duplicates, agreement_scores = False, ("spearman",)
    text_prompt, field_prompts = "First word", {"word2": "Second word"}
    submission_help = (
        "The inputs' comma-separated table, with a number in each row's `sim`: the higher, the closer the "
        "words. Any scale will do. Leave the cell empty if your system does not know a word."
    )

    def __init__(self, name: str, protocol: str | None = None) -> None:
        super().__init__(name)
        if protocol is not None and protocol not in SIGNATURES:
            raise unknown("task.protocol", protocol, SIGNATURES)
        self._protocol = protocol

    def unit(self, record: Pair) -> str:
        return record.word1

    def read_inputs(self, path: Path) -> Examples[Pair, float]:
        return table.read_inputs(path)

    def read_examples(self, path: Path) -> Examples[Pair, float]:
        return replace(table.read_examples(path), rules=self._protocol or "")

    def from_dataset(self, examples: Examples[Pair, float]) -> Examples[Pair, float]:
        if self._protocol in (None, examples.rules):
            return examples
        return replace(examples, rules=self._protocol, variant=self._protocol)

    def format_for(self, output: Path) -> str:
        if names_json(output):
            raise UserError(f"output={output} names a format that we do not write. End it in .csv or .tsv.")
        return TABLE if plain_name(output).suffix.lower() == ".tsv" else "csv"

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Pair:
        if not (second := as_text(fields.get("word2")).strip()):
            raise UserError(
                "Name the second word with word2=, as in word2=кошка, or in a table's column word2."
            )
        return Pair(id, text.strip(), second)

    def input_cells(self, record: Pair) -> dict[str, Any]:
        return {"word1": record.word1, "word2": record.word2}

    def answer_cells(self, record: Pair, prediction: Score) -> dict[str, Any]:
        return {"sim": prediction}

    def write_examples(self, path: Path, examples: Examples[Pair, float]) -> None:
        table.write_pairs(path, examples.inputs, examples.gold)

    def compared_text(self, record: Pair) -> str:
        """A pair gives away the gold of its reverse."""
        return " ".join(sorted((record.word1, record.word2), key=str.casefold))

    def joined(self, parts: Sequence[Examples[Pair, float]]) -> Examples[Pair, float]:
        if len({are_labels(part.gold.values()) for part in parts if part.gold}) > 1:
            raise UserError(
                "Some of the data has labels of 0 and 1, and some has graded judgements, as hj does. "
                "Their scales differ, so train on one kind."
            )
        return super().joined(parts)

    def describe_data(self, examples: Examples[Pair, float]) -> str:
        gold, words = examples.gold.values(), {pair.word1 for pair in examples.inputs}
        kind = (
            f"{sum(gold):,.0f} related" if are_labels(gold) else f"graded from {min(gold):g} to {max(gold):g}"
        )
        return f"{len(examples.inputs):,} pairs of {len(words):,} first words, {kind}"

    def mismatches(self, examples: Examples[Pair, float], predictions: Mapping[str, Score]) -> Sequence[str]:
        if any(score is not None for score in predictions.values()):
            return ()
        return ["No pair has a number in sim. Fill that column in, and check the language of the system."]

    def is_gold(self, prediction: Score, gold: float) -> bool:
        return prediction is not None and abs(prediction - gold) <= 0.005  # a copy may have been rounded

    def read_predictions(self, path: Path, inputs: Sequence[Pair]) -> dict[str, Score]:
        return table.read_predictions(path, inputs)

    def write_predictions(
        self, path: Path, examples: Examples[Pair, float], predictions: Mapping[str, Score], format: str
    ) -> None:
        table.write_pairs(path, examples.inputs, predictions)

    def show(self, record: Pair, prediction: Score) -> str:
        return f"{in_words(prediction)}\t{record}"

    def draw(self, record: Pair, prediction: Score) -> list[Figure]:
        text, first = record.word1 + record.word2, len(record.word1)
        return [Figure(text, [Label(0, first), Label(first, len(text))], [Arc(0, 1, in_words(prediction))])]

    def review(
        self, examples: Examples[Pair, float], predictions: Mapping[str, Score], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, predictions)
