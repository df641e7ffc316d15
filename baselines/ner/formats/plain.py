"""Plain text: a .txt file is one document, and a folder has one in each such file."""

from collections.abc import Callable, Iterator
from pathlib import Path

from baselines.core.errors import UserError, some
from baselines.core.files.source import Source
from baselines.core.reading import read_text
from baselines.corpora.plain_texts import text_files
from baselines.ner.formats import conll
from baselines.ner.formats.layouts import Top, may_be_conll
from baselines.ner.formats.raw import RawDocument, Request


def read(path: Path, request: Request, is_plain: Callable[[Path], bool]) -> Iterator[RawDocument]:
    files, source = text_files(path), Source.of(path)
    if path.is_dir() and not source.format:
        if others := [str(f) for f in files.values() if not is_plain(f) or may_be_conll(Top(f))]:
            raise UserError(
                f"{some(others, show=str)} holds a table, JSON or CoNLL, but every file in a folder is read "
                "as plain text. Name that file itself, or move it out. If it is plain text, add read_as=text."
            )
    elif not source.format and may_be_conll(Top(path)):
        if request.labels:  # its numbers are tags
            return conll.read(path, request)
        raise UserError(f"{path} could be prose or CoNLL. Say which, with read_as=text or read_as=conll.")
    return (RawDocument(str(file), read_text(file), id=id) for id, file in files.items())
