"""Dictionaries of senses: Wiktionary, or the user's own table."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import mwparserfromhell
from mwparserfromhell.wikicode import Wikicode

from baselines.core.errors import UserError, some
from baselines.core.files.cells import as_list, as_text
from baselines.core.files.columns import JSON, Row, table_format
from baselines.core.files.formats import format_of
from baselines.corpora.text import clean, normalize
from baselines.wsi.models.dictionaries.glosses import Gloss, Glosses, example_of
from baselines.wsi.models.dictionaries.wiktionary import articles

Entry = dict[str, list[str]]  # a word's senses: label -> its definition and examples
ROLES = {"word": ["word"], "sense_id": ["sense_id"], "definition": ["definition"], "example": ["example"]}
FORMATS = (table_format(ROLES), JSON)
MORE_EXAMPLES = re.compile(r"examples?_?\d*")  # the names of further columns, such as example2
HOMONYM = re.compile(r"(.+?)(?:\s*([⁰¹²³⁴-⁹]+)|\s+(\d))")

log = logging.getLogger(__name__)


def read_senses(path: Path) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for word, label, definition, examples in _rows(path):
        entries.setdefault(word, {}).setdefault(label, []).extend(filter(None, [definition, *examples]))
    return entries


def read_glosses(path: Path) -> dict[str, Glosses]:
    """Read the same table, with the examples apart. A sense's definition is the first that its rows have."""
    entries: dict[str, dict[str, Gloss]] = {}
    unused: list[str] = []
    for word, label, definition, examples in _rows(path):
        known = entries.setdefault(word, {}).get(label, Gloss("", []))
        split = [example_of(word, example) for example in examples]
        unused += [example for example, found in zip(examples, split, strict=True) if not found]
        passages = [passage for found in split for passage in found]
        entries[word][label] = Gloss(known.definition or clean(definition), known.examples + passages)
    if unused:
        log.warning("%s: examples that lack their word are not used: %s.", path, some(unused))
    return {
        word: {label: gloss for label, gloss in own.items() if any(gloss)} for word, own in entries.items()
    }


def _rows(path: Path) -> Iterator[tuple[str, str, str, list[str]]]:
    """Rows with one `sense_id` are one sense. Without that column, each distinct definition is a sense."""
    counts, first_rows = Counter[str](), dict[tuple[str, str], str]()
    rows = list(format_of(path, FORMATS).read(path, ROLES, ["word", "definition"]))
    homonyms = _homonyms({normalize(row.text("word").strip()) for row in rows})
    for row in rows:
        headword, definition = normalize(row.text("word").strip()), row.text("definition").strip()
        word, prefix = homonyms.get(headword, (headword, ""))
        examples = _examples(row)
        counts[headword] += 1
        number = first_rows.setdefault((headword, definition or " ".join(examples)), str(counts[headword]))
        label = row.text("sense_id").strip() if row.has("sense_id") else number
        if not (word and label and (definition or examples)):
            raise UserError(
                f"{row.where}: a cell is empty. Give the word, its sense_id, and a definition or an example."
            )
        yield word, prefix + label, definition, examples
    if not counts:
        raise UserError(f"{path} has no senses. Check that it is the right file.")


def _examples(row: Row) -> list[str]:
    """A cell has one example, or a list of them."""
    cells = [
        row.text("example"),
        *(cell for name, cell in row.others.items() if MORE_EXAMPLES.fullmatch(name)),
    ]
    lists = ([cell] if (listed := as_list(cell, row.where)) is None else listed for cell in cells)
    return [text for examples in lists for example in examples if (text := as_text(example).strip())]


def _homonyms(headwords: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Give лук² the word лук, and 2. to put before its labels. A lone «формула 1» is a phrase."""
    numbered = list(filter(None, map(HOMONYM.fullmatch, headwords)))
    counts = Counter(found[1] for found in numbered)
    return {
        found[0]: (found[1], f"{unicodedata.normalize('NFKC', found[2] or found[3])}.")
        for found in numbered
        if found[2] or counts[found[1]] > 1
    }


@lru_cache(maxsize=1000)
def wiktionary(word: str) -> Entry:
    entry: Entry = {}
    for label, markup in articles(word):
        if texts := definition_and_examples(markup):
            entry.setdefault(label, []).extend(texts)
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
