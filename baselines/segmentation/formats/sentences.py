"""Sentences with no tokens: one on each line, or one JSON list of them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, place
from baselines.core.files.cells import as_list
from baselines.core.files.formats import Format, Head
from baselines.core.files.source import Source
from baselines.core.reading import read_text
from baselines.corpora.plain_texts import read_prose
from baselines.segmentation.formats.running import Written


def read_lines(path: Path) -> Iterator[Written]:
    lines = [line.strip() for line in re.split(r"\r\n?|\n", read_prose(path, "lines"))]
    rows = [line.split() for line in lines if line]
    are_tokens = len(set(map(len, rows))) == 1 and any(row[0] in (".", ",") for row in rows)
    if are_tokens and not Source.of(path).format:
        raise UserError(
            f"{path} has a token on each line. Name its columns on the first line, as in "
            "`# global.columns = FORM`, or add read_as=lines if these are sentences."
        )
    return (Written(place(path, number), line) for number, line in enumerate(lines, start=1) if line)


def _read_list(path: Path) -> Iterator[Written]:
    texts = as_list(read_text(path), str(path))
    if texts is None or not all(isinstance(text, str) for text in texts):
        raise UserError(f'{path} is not one list of sentences. Write ["Да.", "Нет"], or add read_as=lines.')
    return (Written(f"{path}, item {n}", text.strip()) for n, text in enumerate(texts, 1) if text.strip())


def _is_list(head: Head) -> bool:
    return bool(re.match(r"""\s*\[[\s\[]*["']""", "".join(head.lines[:3])))


LIST = Format[Any]("list", (), _is_list, _read_list, has_columns=False)
