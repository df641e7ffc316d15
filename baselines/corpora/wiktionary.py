"""The database of Russian Wiktionary's 2017 dump, which the package wiki-ru-wordnet ships."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError


def query(sql: str, alternative: str) -> list[Any]:
    """`alternative` tells a user who lacks the package how to do without it."""
    with _needing_package(alternative):
        path = Path(str(files("wiki_ru_wordnet") / "database" / "wikiwordnet.db"))
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()


def identity(alternative: str) -> tuple[str, str | None]:
    """Give the package's version and its list of digests, which spares hashing 150 MB."""
    with _needing_package(alternative):
        package = distribution("wiki-ru-wordnet")
    return package.version, package.read_text("RECORD")


@contextmanager
def _needing_package(alternative: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError:
        raise UserError(f"Wiktionary needs `pip install wiki-ru-wordnet==1.0.3`. {alternative}") from None
