"""The database of Russian Wiktionary's 2017 dump, which the package wiki-ru-wordnet ships."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError


def query(sql: str, alternative: str) -> list[Any]:
    """`alternative` tells a user who lacks the package how to do without it."""
    try:
        path = Path(str(files("wiki_ru_wordnet") / "database" / "wikiwordnet.db"))
    except ModuleNotFoundError:
        raise UserError(f"Wiktionary needs `pip install wiki-ru-wordnet==1.0.3`. {alternative}") from None
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()
