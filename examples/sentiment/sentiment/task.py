"""A review goes in, and the probability that it is positive comes out. The gold is a label."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from baselines.core.errors import UserError, require_number
from baselines.core.ids import Checklist, json_id
from baselines.core.interfaces import Dataset, Examples, Rows, SummedMetric, Task
from baselines.core.records import read_jsonl
from baselines.core.review import Line, Mistake
from baselines.core.writing import write_jsonl

LABELS = ("negative", "positive")


@dataclass(frozen=True)
class Review:
    id: str
    text: str


Reviews = Examples[Review, str]


class LogLoss(SummedMetric[Review, float, str]):  # the types of an input, a prediction and the gold
    main = "log_loss"
    higher_is_better = {"log_loss": False, "accuracy": True}  # noqa: RUF012
    signature = "sentiment|log-loss"

    def statistics(self, examples: Reviews, predictions: Mapping[str, float]) -> Rows:
        rows: Rows = {}
        for id, label in examples.gold.items():
            chance = predictions[id] if label == "positive" else 1 - predictions[id]
            rows[id] = {"loss": -math.log(max(chance, 1e-9)), "right": chance > 0.5, "reviews": 1}
        return rows

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        return {
            "log_loss": totals["loss"] / totals["reviews"],
            "accuracy": totals["right"] / totals["reviews"],
        }


def read_reviews(path: Path) -> Reviews:
    inputs, gold = [], dict[str, str]()
    for where, record in read_jsonl(path):
        if not isinstance(record.get("text"), str) or record.get("label") not in (None, *LABELS):
            raise UserError(f'{where}: give a "text", and a "label" that is negative or positive.')
        inputs.append(review := Review(json_id(record.get("id"), where), record["text"]))
        gold |= {review.id: record["label"]} if record.get("label") else {}
    return Examples(inputs, gold)


class SentimentTask(Task[Review, float, str]):
    metric = LogLoss()
    formats = ("jsonl",)
    inputs_name = "reviews"
    submission_help = 'JSON Lines, one line a review: `{"id": "1", "positive": 0.9}`.'

    def read_inputs(self, path: Path) -> Reviews:
        return Examples(read_reviews(path).inputs)

    def from_text(self, id: str, text: str, fields: Mapping[str, object]) -> Review:
        return Review(id, text)

    def read_examples(self, path: Path) -> Reviews:
        return read_reviews(path)

    def write_examples(self, path: Path, examples: Reviews) -> None:
        write_jsonl(
            path, (asdict(review) | {"label": examples.gold.get(review.id)} for review in examples.inputs)
        )

    def read_predictions(self, path: Path, inputs: Sequence[Review]) -> dict[str, float]:
        predictions = {}
        with Checklist(dict.fromkeys(review.id for review in inputs), path) as ids:  # it lists every problem
            for where, record in read_jsonl(path, ids.note):
                with ids.row():
                    ids.add(id := json_id(record.get("id"), where), where)
                    require_number(f'{where}: "positive"', record.get("positive"), 0, 1)
                    predictions[id] = float(record["positive"])
        return predictions

    def write_predictions(
        self, path: Path, examples: Reviews, predictions: Mapping[str, float], format: str
    ) -> None:
        write_jsonl(
            path, ({"id": review.id, "positive": predictions[review.id]} for review in examples.inputs)
        )

    def show(self, record: Review, prediction: float) -> str:
        return f"{prediction:.2f}  {record.text}"

    def review(self, examples: Reviews, predictions: Mapping[str, float], rows: Rows) -> Iterable[Mistake]:
        for review in examples.inputs:
            if review.id in rows and not rows[review.id]["right"]:
                summary = f"{examples.gold[review.id]}, but given {predictions[review.id]:.2f}"
                yield Mistake(review.id, rows[review.id]["loss"], summary, [Line.plain("text", review.text)])


class Sample(Dataset[Review, str]):
    """Model-written and model-labelled reviews: enough to try the commands, too few to measure with."""

    splits = ("train", "dev")
    dev_split = default_split = "dev"

    def read(self, split: str) -> Reviews:
        return read_reviews((self.path or Path(__file__).with_name("sample")) / f"{split}.jsonl")
