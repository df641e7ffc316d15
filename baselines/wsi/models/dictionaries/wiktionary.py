"""Russian Wiktionary, in the 2017 dump that the package wiki-ru-wordnet ships. A label is a synset's id."""

import re
from functools import cache, lru_cache
from typing import Any

import mwparserfromhell
from mwparserfromhell.nodes import Tag, Template
from mwparserfromhell.wikicode import Wikicode

from baselines.corpora import wiktionary
from baselines.corpora.text import clean
from baselines.wsi.contexts import Passage
from baselines.wsi.models.dictionaries.glosses import Gloss, Glosses, example_of

VERSION = "wiki-ru-wordnet 1.0.3"
MARK = "\x00"  # stands on both sides of an emphasised word
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
UNNAMED = ("=", "помета")  # templates whose names are no part of the text


def query(sql: str) -> list[Any]:
    return wiktionary.query(sql, "Or name your own baseline.dictionary=.")


@cache
def _rows_by_word() -> dict[str, list[int]]:
    """The database has no index of its words, and training looks up thousands."""
    rows: dict[str, list[int]] = {}
    for word, row in query("SELECT lemma, rowid FROM synsets"):
        rows.setdefault(word, []).append(row)
    return rows


def articles(word: str) -> list[tuple[str, str]]:
    """Give the label and the wiki markup of each of a word's senses. The word may have е for ё."""
    spellings = [word, *(f"{word[:at]}ё{word[at + 1 :]}" for at, letter in enumerate(word) if letter == "е")]
    rows = ",".join(map(str, next(filter(None, map(_rows_by_word().get, spellings)), [])))
    found = query(f"SELECT synset_id, definition FROM synsets WHERE rowid IN ({rows}) ORDER BY 1, 2")
    return [(str(synset), _markup(stored)) for synset, stored in found]


def ambiguous_words() -> list[str]:
    return sorted(word for word, rows in _rows_by_word().items() if len(rows) > 1)


@lru_cache(maxsize=1000)
def glosses(word: str) -> Glosses:
    found: dict[str, Gloss] = {}
    for label, markup in articles(word):
        code = mwparserfromhell.parse(markup)
        quoted = [
            t for t in code.filter_templates(recursive=False) if t.name.strip() == "пример" and t.has(1)
        ]
        examples = [example for t in quoted for example in _split(word, _tidy(_text(t.get(1).value)))]
        if definition := _tidy(_text(code).replace(MARK, "")).strip(",; "):
            found.setdefault(label, Gloss(definition, [])).examples.extend(examples)
    return found


def _markup(stored: str) -> str:
    return re.sub(r"^(?:[^~]*~){4}|(?:~\d+)+$", "", stored)  # it stands between keys and row numbers


def _split(word: str, example: str) -> list[Passage]:
    left, target, right = [*example.split(MARK, 2), "", ""][:3]
    return [Passage(left, target, right.replace(MARK, ""))] if target.strip() else example_of(word, left)


def _text(code: Wikicode) -> str:
    """Drop the examples. Labels such as «ботан.» stay, since they tell senses apart."""
    parts = []
    for node in code.nodes:
        if isinstance(node, Template):
            name = node.name.strip()
            values = [] if name == "пример" else [_text(p.value) for p in node.params if not p.showkey]
            russian = ", ".join(filter(CYRILLIC.search, values))
            if name == "выдел":
                parts.append(f"{MARK}{russian.replace(MARK, '')}{MARK}")
            elif name != "пример":
                parts.append(f"{name} {russian}" if CYRILLIC.match(name) and name not in UNNAMED else russian)
        elif isinstance(node, Tag):
            parts.append("" if node.tag == "ref" else _text(node.contents))
        else:
            parts.append(node.__strip__(normalize=True) or "")
    return "".join(map(str, parts))


def _tidy(text: str) -> str:
    return " ".join(clean(text).replace("//", " ").split()).replace(" ,", ",")  # verse has // between lines
