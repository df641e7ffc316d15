"""The WSI task: contexts of ambiguous words in, a sense label for each out."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from baselines.core.interfaces import Examples, Task
from baselines.wsi import formats
from baselines.wsi.contexts import Context, Sense
from baselines.wsi.metric import WeightedAri


class WsiTask(Task[Context, Sense]):
    metric = WeightedAri()
    formats = ("csv",)

    def unit(self, record: Context) -> str:
        return record.word

    def read_inputs(self, path: Path) -> Examples[Context, Sense]:
        return formats.read_examples(path)

    def read_examples(self, path: Path) -> Examples[Context, Sense]:
        return formats.read_examples(path)

    def carries_gold(self, predictions: Path) -> bool:
        return formats.has_gold(predictions)

    def read_predictions(self, path: Path, inputs: Sequence[Context]) -> dict[str, Sense]:
        return formats.read_predictions(path, inputs)

    def write_predictions(
        self, path: Path, examples: Examples[Context, Sense], predictions: Mapping[str, Sense], format: str
    ) -> None:
        formats.write_submission(path, examples, predictions)

    def show(self, record: Context, prediction: Sense) -> str:
        return f"{record.word} #{prediction}\t{record.text}"
