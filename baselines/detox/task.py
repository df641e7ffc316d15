"""The detoxification task: a toxic comment in, a polite one out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from baselines.core.files.columns import Tables
from baselines.core.files.formats import names_json, names_table
from baselines.core.interfaces import TABLE, Metric, Rows, StreamedTask
from baselines.core.review import Figure, Mistake
from baselines.detox.comments import PLACEHOLDER, Comment, Comments, Rewrite, one_line, texts_of
from baselines.detox.formats import mera, mismatches, reading, submission
from baselines.detox.metric import Chrf
from baselines.detox.review import draw, review


class DetoxTask(StreamedTask[Comment, Rewrite]):
    metric: Metric[Comment, Rewrite] = Chrf()  # a config's protocol takes its place
    formats = ("txt", "mera")
    tables = Tables(reading.ROLES, reading.FORMATS, first_number=0)
    inputs_name = "comments"
    submission_help = "A text file with one rewrite on each line, in the order of the inputs."

    def unit(self, record: Comment) -> str:
        return record.unit

    def stream_inputs(self, path: Path) -> Iterable[Comment]:
        return (comment for comment, _ in reading.stream(path))

    def read_examples(self, path: Path) -> Comments:
        return reading.read_comments(path)

    def write_examples(self, path: Path, examples: Comments) -> None:
        reading.write_comments(path, examples)

    def renamed(self, record: Comment, gold: Rewrite | None, id: str) -> tuple[Comment, Rewrite | None]:
        return Comment(id, record.text, record.instruction), gold

    def describe_data(self, examples: Comments) -> str:
        references = sum(len(texts_of(gold)) for gold in examples.gold.values())
        return f"{len(examples.inputs):,} comments, with {references:,} reference rewrites"

    def format_for(self, output: Path) -> str:
        if names_table(output):
            return TABLE
        # MERA takes a zip. Lines are zipped only under a name such as mine.txt.zip.
        is_zip = output.suffix.lower() == ".zip" and not output.stem.lower().endswith(".txt")
        return "mera" if is_zip or names_json(output) else "txt"

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Comment:
        instruction = str(fields.get("instruction", ""))
        return Comment(
            id, reading.tidy(text), reading.tidy(instruction) if PLACEHOLDER in instruction else ""
        )

    def answer(self, record: Comment, prediction: Rewrite) -> str:
        return texts_of(prediction)[0]

    def input_cells(self, record: Comment) -> dict[str, Any]:
        return {"id": record.id, "toxic_comment": record.text}

    def answer_cells(self, record: Comment, prediction: Rewrite) -> dict[str, Any]:
        return {"prediction": self.answer(record, prediction)}

    def is_gold(self, prediction: Rewrite, gold: Rewrite) -> bool:
        """A column of references is empty where a comment has fewer of them."""
        return prediction in ("", *texts_of(gold))

    def joined(self, parts: Sequence[Comments]) -> Comments:
        whole = super().joined(parts)
        return replace(whole, inputs=reading.with_repeats(whole.inputs))

    def read_predictions(self, path: Path, inputs: Sequence[Comment]) -> dict[str, Rewrite]:
        return submission.read_predictions(path, inputs)

    def mismatches(self, examples: Comments, predictions: Mapping[str, Rewrite]) -> list[str]:
        return mismatches.find(examples.inputs, predictions)

    def write_stream(self, path: Path, answers: Iterable[tuple[Comment, Rewrite]], format: str) -> None:
        write = mera.write if format == "mera" else submission.write_lines
        write(path, answers)

    def show(self, record: Comment, prediction: Rewrite) -> str:
        return f"- {one_line(record.text)}\n+ {one_line(prediction)}"

    def draw(self, record: Comment, prediction: Rewrite) -> list[Figure]:
        return draw(record.text, self.answer(record, prediction))

    def review(self, examples: Comments, predictions: Mapping[str, Rewrite], rows: Rows) -> Iterable[Mistake]:
        return review(examples, predictions, rows)
