"""The WSI task: contexts of ambiguous words in, a sense label for each out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.cells import as_text
from baselines.core.files.columns import Tables
from baselines.core.interfaces import Examples, Rows, Task
from baselines.core.review import Figure, Label, Mistake
from baselines.wsi.contexts import Context, Sense, find_target
from baselines.wsi.formats import table
from baselines.wsi.metric import WeightedAri
from baselines.wsi.review import review


class WsiTask(Task[Context, Sense]):
    metric = WeightedAri()
    formats = ("csv",)
    tables = Tables(table.ROLES, table.FORMATS, is_own_format=True, written=["gold_sense_id"])
    examples_suffix = "csv"
    inputs_name, labels_are_per_unit = "contexts", True
    text_prompt, field_prompts = "Contexts, one on each line", {"word": "Ambiguous word"}
    submission_help = (
        "The inputs' tab-separated table, with a label in each row's `predict_sense_id`. "
        "Any labels will do: only the grouping of a word's contexts counts."
    )

    def unit(self, record: Context) -> str:
        return record.group

    def read_inputs(self, path: Path) -> Examples[Context, Sense]:
        return table.read_examples(path)

    def read_examples(self, path: Path) -> Examples[Context, Sense]:
        return table.read_examples(path)

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Context:
        cells = {key: str(value) for key, value in fields.items() if as_text(value)}
        if "word" not in cells:
            raise UserError(
                "Name the ambiguous word with word=, as in word=лук, or in a table's column word."
            )
        return table.context_of(id, cells | {"text": text}, f"Context {id}")

    def input_cells(self, record: Context) -> dict[str, Any]:
        cells = {"context_id": record.id, "word": record.word, "positions": record.positions}
        return cells | {"context": record.text}

    def answer_cells(self, record: Context, prediction: Sense) -> dict[str, Any]:
        return {"predict_sense_id": prediction}

    def write_examples(self, path: Path, examples: Examples[Context, Sense]) -> None:
        table.write_submission(path, examples, {})

    def joined(self, parts: Sequence[Examples[Context, Sense]]) -> Examples[Context, Sense]:
        """Two files' sense labels are unrelated, so a word that both have is clustered and scored in each."""
        files = Counter(word for part in parts for word in {context.word for context in part.inputs})
        apart = [
            part.select(replace(c, part=number) if files[c.word] > 1 else c for c in part.inputs)
            for number, part in enumerate(parts, start=1)
        ]
        return super().joined(apart)

    def describe_data(self, examples: Examples[Context, Sense]) -> str:
        senses = {(c.group, examples.gold[c.id]) for c in examples.inputs if c.id in examples.gold}
        words = {context.word for context in examples.inputs}
        return f"{len(examples.inputs):,} contexts of {len(words):,} words, with {len(senses):,} gold senses"

    def read_predictions(self, path: Path, inputs: Sequence[Context]) -> dict[str, Sense]:
        return table.read_predictions(path, inputs)

    def write_predictions(
        self, path: Path, examples: Examples[Context, Sense], predictions: Mapping[str, Sense], format: str
    ) -> None:
        table.write_submission(path, examples, predictions)

    def show(self, record: Context, prediction: Sense) -> str:
        return f"{record.word} #{prediction}\t{record.text}"

    def draw(self, record: Context, prediction: Sense) -> list[Figure]:
        start, stop = find_target(record) or (0, len(record.text))
        return [Figure(record.text, [Label(start, stop, f"sense {prediction}")])]

    def review(
        self, examples: Examples[Context, Sense], predictions: Mapping[str, Sense], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, predictions, rows)
