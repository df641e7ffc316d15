"""Rewrites: RUSSE's lines, MERA's JSON, or a table's rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from baselines.core.errors import OnError, UserError, place
from baselines.core.files.columns import PREDICTION, format_of_predictions
from baselines.core.files.matching import Answer, Input, folded, match
from baselines.core.files.source import Source
from baselines.core.reading import read_text
from baselines.core.writing import write_text
from baselines.detox.comments import Comment, Rewrite, one_line
from baselines.detox.formats import mera
from baselines.detox.formats.reading import FORMATS, LINES, ROLES, for_test, tidy

ANSWER_ROLES = {role: ROLES[role] for role in ("id", "text", PREDICTION)}


def write_lines(path: Path, answers: Iterable[tuple[Comment, Rewrite]]) -> None:
    write_text(path, (one_line(rewrite) + "\n" for _, rewrite in answers))


def read_predictions(path: Path, comments: Sequence[Comment]) -> dict[str, Rewrite]:
    file, texts = Source.of(path, member=mera.MEMBER), {comment.id: comment.text for comment in comments}
    format, column = for_test(format_of_predictions(file, FORMATS)), file.columns.get(PREDICTION)

    def read(on_error: OnError) -> Iterator[Answer]:
        if format is LINES:
            yield from _lines(file, len(comments))
            return
        for row in format.read(file, ANSWER_ROLES, [PREDICTION], on_error):
            rewrite = row.get(PREDICTION) if row.is_json else tidy(row.text(PREDICTION))
            yield Answer.of(row, rewrite, tidy(row.text("text")) if row.has("text") else None)

    def parse(id: str, answer: Answer) -> str:
        if not isinstance(answer.value, str):
            raise UserError(f"{answer.where}: expected a rewrite. Write it as one string, in quotes.")
        if answer.text and answer.text != texts[id] and folded(answer.text) != folded(texts[id]):
            raise UserError(  # every split has the ids 0, 1, 2
                f"{answer.where}: the id {id!r} is another comment's. "
                "Check that the rewrites were made for this data set and split."
            )
        return answer.value.strip()

    rewrites = match(file, [Input(c.id, c.text, c.file_ids) for c in comments], read, parse)
    if column and re.fullmatch(r"[\d.,-]+", "".join(rewrites.values())):
        raise UserError(f"{file}: {column} holds numbers. Name the rewrites with columns.prediction=.")
    return {**rewrites}


def _lines(file: Source, count: int) -> Iterator[Answer]:
    """An empty line is an answer, so only those past the last input are dropped."""
    lines = read_text(file, translate_newlines=True).removesuffix("\n").split("\n")
    while len(lines) > count and not lines[-1].strip():
        lines.pop()
    if len(lines) != count:
        cause = (
            "Remove any header, blank lines between rewrites, and line breaks within them"
            if len(lines) > count
            else "Give each comment a line, even an empty one"
        )
        raise UserError(
            f"{file} has {len(lines)} lines for {count} comments. "
            f"{cause}, and check that it was made for this data set and split."
        )
    return (Answer(place(file, number), line) for number, line in enumerate(lines, start=1))
