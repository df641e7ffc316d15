"""What Wiktionary says of a word: its synonyms, hypernyms and hyponyms, and the words that define it."""

import re
import sqlite3
import weakref
from contextlib import closing
from pathlib import Path

from baselines.core.files.caches import cached
from baselines.corpora.text import normalize, words
from baselines.corpora.wiktionary import identity, query

WITHOUT = "Or set baseline.wiktionary=false."
TEMPLATE_NAME = re.compile(r"\{\{[^{}|]*\|?")
LINK = re.compile(r"\[\[([^]|]*)[^]]*\]\]\w*")  # its target is a lemma, as in [[осадки|осадков]]
CACHE_VERSION, FILE = 1, "index.sqlite"  # raise the version when the same dump would give other tables
TABLES = """
    CREATE TABLE articles (synset, word, markup);
    CREATE INDEX by_word ON articles (word);
    CREATE INDEX by_synset ON articles (synset, word);
    CREATE TABLE links (synset, other, PRIMARY KEY (synset, other)) WITHOUT ROWID;
"""
RELATED = """
    WITH own AS (SELECT synset FROM articles WHERE word = :word)
    SELECT DISTINCT word FROM articles WHERE word != :word
    AND synset IN (SELECT synset FROM own UNION SELECT other FROM links WHERE synset IN own)
"""


class Dictionary:
    """The package's database has no index of words, so an indexed copy is cached."""

    def __init__(self) -> None:
        self._index = cached("wiktionary", (CACHE_VERSION, identity(WITHOUT)), _make, _write, _read)
        weakref.finalize(self, self._index.close)

    def related(self, word: str) -> list[str]:
        return sorted(other for (other,) in self._index.execute(RELATED, {"word": word}))

    def defining(self, word: str) -> list[str]:
        rows = self._index.execute("SELECT markup FROM articles WHERE word = ? ORDER BY rowid", [word])
        markup = " ".join(stored.split("~", 4)[-1] for (stored,) in rows)
        return words(LINK.sub(r"\1", TEMPLATE_NAME.sub("", markup)), lemmas=False)


def _make() -> sqlite3.Connection:
    # A definition is followed by its examples, which are most of the text.
    definition = "substr(definition, 1, instr(definition || '{{пример', '{{пример') - 1)"
    articles = query(f"SELECT synset_id, lemma, {definition} FROM synsets", WITHOUT)
    links = query("SELECT sid, hypersid FROM hypernyms", WITHOUT)
    with sqlite3.connect(":memory:", check_same_thread=False) as index:
        index.executescript(TABLES)
        index.executemany(
            "INSERT INTO articles VALUES (?, ?, ?)",
            ((n, normalize(lemma), markup) for n, lemma, markup in articles),
        )
        index.executemany("INSERT INTO links VALUES (?, ?)", {*links, *(link[::-1] for link in links)})
    return index


def _write(index: sqlite3.Connection, folder: Path) -> None:
    with closing(sqlite3.connect(folder / FILE)) as file:
        index.backup(file)


def _read(folder: Path) -> sqlite3.Connection:
    """An immutable database takes no locks, which a shared disk may lack."""
    uri = f"{(folder / FILE).absolute().as_uri()}?mode=ro&immutable=1"
    index = sqlite3.connect(uri, uri=True, check_same_thread=False)
    index.execute(RELATED, {"word": ""})  # a file that was cut short fails here
    return index
