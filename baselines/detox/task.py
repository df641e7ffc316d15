"""The detoxification task: a toxic comment in, a polite one out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.interfaces import Metric, Rows, StreamedTask
from baselines.core.review import Mistake
from baselines.detox import formats, submission
from baselines.detox.comments import Comment, Comments, Rewrite, one_line, texts_of
from baselines.detox.metric import Chrf
from baselines.detox.review import review


class DetoxTask(StreamedTask[Comment, Rewrite]):
    metric: Metric[Comment, Rewrite] = Chrf()  # a config's protocol takes its place
    formats = ("txt", "mera")
    submission_help = "A text file with one rewrite on each line, in the order of the inputs."

    def unit(self, record: Comment) -> str:
        return record.unit

    def stream_inputs(self, path: Path) -> Iterable[Comment]:
        return (comment for comment, _ in formats.stream(path))

    def read_examples(self, path: Path) -> Comments:
        return formats.read_comments(path)

    def write_examples(self, path: Path, examples: Comments) -> None:
        formats.write_comments(path, examples)

    def describe_data(self, examples: Comments) -> str:
        references = sum(len(texts_of(gold)) for gold in examples.gold.values())
        return f"{len(examples.inputs):,} comments, with {references:,} reference rewrites"

    def format_for(self, output: Path) -> str:
        if formats.names_table(output):
            raise UserError(f"output={output} names a table, but rewrites are lines. End the name in .txt.")
        return "mera" if submission.names_mera(output) else "txt"

    def read_predictions(self, path: Path, inputs: Sequence[Comment]) -> dict[str, Rewrite]:
        return submission.read_predictions(path, inputs)

    def write_stream(self, path: Path, answers: Iterable[tuple[Comment, Rewrite]], format: str) -> None:
        write = submission.write_mera if format == "mera" else submission.write_lines
        write(path, answers)

    def show(self, record: Comment, prediction: Rewrite) -> str:
        return f"- {one_line(record.text)}\n+ {one_line(prediction)}"

    def review(self, examples: Comments, predictions: Mapping[str, Rewrite], rows: Rows) -> Iterable[Mistake]:
        return review(examples, predictions, rows)
