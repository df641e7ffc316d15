"""Rewrites: RUSSE's lines, MERA's JSON, or a table that has each beside its comment."""

import json
import logging
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from baselines.core.errors import UserError, some
from baselines.core.files.source import Source
from baselines.core.files.tables import PREDICTED, find_column, read_table, with_answers
from baselines.core.ids import Checklist
from baselines.core.reading import plain_name, read_text
from baselines.core.records import names_jsonl
from baselines.core.writing import write_jsonl, write_text
from baselines.detox.comments import Comment, Rewrite, one_line, texts_of
from baselines.detox.formats import reading
from baselines.detox.formats.mismatches import could_be_rewrites

MERA_FILE = "ruDetox.json"
MERA_RECORD = '{"outputs": "text", "meta": {"id": 0}}'
OUTPUT_COLUMNS = ("prediction", "predictions", "output", "rewrite")

log = logging.getLogger(__name__)


def names_mera(path: Path) -> bool:
    """MERA takes a zip. Lines are zipped only under a name such as mine.txt.zip."""
    return names_jsonl(path) or (path.suffix.lower() == ".zip" and not path.stem.lower().endswith(".txt"))


def write_lines(path: Path, answers: Iterable[tuple[Comment, Rewrite]]) -> None:
    write_text(path, (one_line(rewrite) + "\n" for _, rewrite in answers))


def write_mera(path: Path, answers: Iterable[tuple[Comment, Rewrite]]) -> None:
    records = ({"outputs": texts_of(rewrite)[0], "meta": {"id": _number(c.id)}} for c, rewrite in answers)
    if plain_name(path).suffix.lower() in (".jsonl", ".ndjson"):
        write_jsonl(path, records)
    else:
        lines = (f"{',' * bool(n)}\n  {json.dumps(r, ensure_ascii=False)}" for n, r in enumerate(records))
        write_text(path, chain(['{"data": {"test": ['], lines, ["\n]}}\n"]), member=MERA_FILE)


def _number(id: str) -> int | str:
    return int(id) if re.fullmatch("0|[1-9][0-9]{0,17}", id) else id


def read_predictions(path: Path, inputs: Sequence[Comment]) -> dict[str, Rewrite]:
    if reading.is_json(path := Source.of(path, member=MERA_FILE)):
        return _read_mera(path, inputs)
    if column := _column_of_comments(path, inputs) or reading.source_column(path):
        return _read_table(path, column, inputs)
    return _read_lines(path, inputs)


def _column_of_comments(path: Path, inputs: Sequence[Comment]) -> str | None:
    """A table that was predicted with `text_column=` has the comments under a name of the user's."""
    if find_column(path, reading.OWN_COLUMNS) or not (output := find_column(path, OUTPUT_COLUMNS)):
        return None
    texts = {comment.text for comment in inputs}
    found = Counter(
        name
        for _, cells in read_table(path, [output], on_error=lambda _: None)
        for name, cell in with_answers(cells).items()
        if name.removeprefix(PREDICTED) != output and reading.tidy(cell) in texts
    )
    return next((name for name, _ in found.most_common(1)), None)


def _read_lines(path: Path, inputs: Sequence[Comment]) -> dict[str, Rewrite]:
    """An empty line is an answer, so only those past the last input are dropped."""
    lines = read_text(path, translate_newlines=True).removesuffix("\n").split("\n")
    while len(lines) > len(inputs) and not lines[-1].strip():
        lines.pop()
    if len(lines) != len(inputs):
        cause = (
            "Remove any header, blank lines between rewrites, and line breaks within them"
            if len(lines) > len(inputs)
            else "Give each comment a line, even an empty one"
        )
        raise UserError(
            f"{path} has {len(lines)} lines for {len(inputs)} comments. "
            f"{cause}, and check that it was made for this data set and split."
        )
    return {comment.id: line.strip() for comment, line in zip(inputs, lines, strict=True)}


def _read_mera(path: Path, inputs: Sequence[Comment]) -> dict[str, Rewrite]:
    texts = {comment.id: comment.text for comment in inputs}
    predictions: dict[str, Rewrite] = {}
    with Checklist(texts, path) as ids:
        for where, record in reading.mera_records(path, ids.note):
            with ids.row():
                if (id := reading.mera_id(record, where)) is not None:
                    ids.add(id, where)
                if id is None or not isinstance(record.get("outputs"), str):
                    raise UserError(f"{where}: expected a record such as {MERA_RECORD}.")
                if "inputs" in record and reading.text_of(record, "inputs", where) != texts[id].strip():
                    raise UserError(f"{where}: the id {id!r} is another comment's. Keep the inputs' ids.")
                predictions[id] = record["outputs"].strip()
    return predictions


def _read_table(path: Path, column: str, inputs: Sequence[Comment]) -> dict[str, Rewrite]:
    """Match rows by their comments, so that a sorted table scores the same."""
    waiting: dict[str, deque[str]] = defaultdict(deque)
    for comment in inputs:
        waiting[comment.text].append(comment.id)
    predictions: dict[str, Rewrite] = {}
    with Checklist(dict.fromkeys(comment.id for comment in inputs), path) as ids:
        rows = list(read_table(path, [column], on_error=ids.note))
        scored = _output_column(path, [cells for _, cells in rows], column)
        for where, cells in rows:
            with ids.row():
                answered = with_answers(cells)
                if not (
                    same := waiting[reading.tidy(cells[column])] or waiting[reading.tidy(answered[column])]
                ):
                    raise UserError(
                        f"{where}: this comment is repeated, or is not among the inputs. "
                        "Check that the table was made for this data set and split."
                    )
                ids.add(id := same.popleft(), where)
                predictions[id] = reading.tidy((answered if scored in OUTPUT_COLUMNS else cells)[scored])
    return predictions


def _output_column(path: Path, rows: Sequence[Mapping[str, str]], source: str) -> str:
    """People add their rewrites to a data set's table, whose references must not be scored in their place."""
    columns = list(rows[0]) if rows else []
    if own := [name for name in OUTPUT_COLUMNS if name in columns]:
        return own[0]
    if not (references := reading.reference_columns(columns)):
        raise UserError(f"{path} has no rewrites. Put them in a column named prediction.")
    known = {*references, *reading.SOURCE_COLUMNS, source, "", "id", "index", "instruction"}
    others = [name for name in columns if name not in known]
    if rivals := [name for name in others if could_be_rewrites([(row[source], row[name]) for row in rows])]:
        raise UserError(
            f"{path}: the rewrites could be in {some([references[0], *rivals])}. "
            "Rename the column to score to prediction."
        )
    if others:
        log.warning(
            "Scoring %s, not %s. To score another column, name it prediction.", references[0], some(others)
        )
    return references[0]
