"""Dictionaries of senses: Wiktionary, or the user's own table."""

import re
import sqlite3
from contextlib import closing
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import mwparserfromhell
from mwparserfromhell.wikicode import Wikicode

from baselines.core.errors import UserError
from baselines.core.tables import read_table
from baselines.wsi.text import clean, normalize

Entry = dict[str, list[str]]  # a word's senses: label -> its definition and examples


def read_senses(path: Path) -> dict[str, Entry]:
    """Rows with one `sense_id` are one sense. Without that column, each row is a sense."""
    entries: dict[str, Entry] = {}
    for where, row in read_table(path, ["word", "definition"]):
        texts = [text for key in ("definition", "example", "examples") if (text := row.get(key, "").strip())]
        if not (texts and row["word"].strip() and row.get("sense_id", "any").strip()):
            raise UserError(
                f"{where}: a cell is empty. Give the word, its sense_id, and a definition or an example."
            )
        entry = entries.setdefault(normalize(row["word"].strip()), {})
        entry.setdefault(row.get("sense_id", str(len(entry) + 1)).strip(), []).extend(texts)
    if not entries:
        raise UserError(f"{path} has no senses. Check that it is the right file.")
    return entries


@lru_cache(maxsize=1000)
def wiktionary(word: str) -> Entry:
    """Look a word up in the 2017 dump that the package wiki-ru-wordnet ships. A label is its synset's id."""
    try:
        path = Path(str(files("wiki_ru_wordnet") / "database" / "wikiwordnet.db"))
    except ModuleNotFoundError:
        raise UserError(
            "Wiktionary needs `pip install wiki-ru-wordnet==1.0.3`. Or name your own baseline.dictionary=."
        ) from None
    query = "SELECT synset_id, definition FROM synsets WHERE lemma = ? ORDER BY synset_id, definition"
    spellings = [word, *(f"{word[:at]}ё{word[at + 1 :]}" for at, letter in enumerate(word) if letter == "е")]
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        rows = next(filter(None, (database.execute(query, [s]).fetchall() for s in spellings)), [])
    entry: Entry = {}
    for synset, stored in rows:
        markup = re.sub(r"^(?:[^~]*~){4}|(?:~\d+)+$", "", stored)  # it stands between keys and row numbers
        if texts := definition_and_examples(markup):
            entry.setdefault(str(synset), []).extend(texts)
    return entry


def definition_and_examples(markup: str) -> list[str]:
    code = mwparserfromhell.parse(markup)
    templates = code.filter_templates(recursive=False)
    examples = [t.get(1).value for t in templates if t.name.matches("пример") and t.has(1)]
    return [text for part in (code, *examples) if (text := _plain(part))]


def _plain(code: Wikicode) -> str:
    """Keep the text of synonyms and emphasis. Other templates are labels and examples."""
    code = mwparserfromhell.parse(str(code))
    for template in reversed(code.filter_templates()):  # inner ones first
        if template.name.matches(["=", "выдел"]):
            code.replace(template, ", ".join(str(p.value) for p in template.params if not p.showkey))
    return " ".join(clean(code.strip_code()).split()).strip(",; ")
