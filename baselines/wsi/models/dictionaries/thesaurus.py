"""Synsets and the links between them, from Wiktionary or from RuWordNet's XML files."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from defusedxml import DefusedXmlException, ElementTree

from baselines.core.errors import UserError
from baselines.core.reading import paths_below, plain_name, read_text
from baselines.corpora.text import normalize
from baselines.wsi.models.dictionaries import wiktionary

log = logging.getLogger(__name__)


class Thesaurus(NamedTuple):
    words: dict[str, list[str]]  # of each synset, by its id
    definitions: dict[str, str]  # of the synsets that have one
    links: list[tuple[str, str]]  # a synset and its hypernym


def of_wiktionary() -> Thesaurus:
    """Only ambiguous words' definitions are read, since parsing the markup takes most of the time."""
    words: dict[str, list[str]] = {}
    for synset, word in wiktionary.query("SELECT DISTINCT synset_id, lemma FROM synsets ORDER BY 1, 2"):
        if not word[:1].isupper():  # a name would become a sense of the common noun
            words.setdefault(str(synset), []).append(normalize(word))
    entries = map(wiktionary.glosses, wiktionary.ambiguous_words())
    definitions = {synset: gloss.definition for entry in entries for synset, gloss in entry.items()}
    links = wiktionary.query("SELECT sid, hypersid FROM hypernyms ORDER BY 1, 2")
    return Thesaurus(words, definitions, [(str(narrow), str(broad)) for narrow, broad in links])


def read_ruwordnet(folder: Path) -> Thesaurus:
    """Read a folder's synsets.*.xml and synset_relations.*.xml, for whichever parts of speech it has."""
    words, definitions, links = {}, {}, set()
    for file, synset in _elements(folder, "synsets", "synset"):
        [id] = _attributes(file, synset, "id")
        if id in words:
            raise UserError(f"{file}: the synset {id} is repeated. Keep one copy of each file in {folder}.")
        words[id] = [" ".join(normalize(sense.text or "").split()) for sense in synset.iter("sense")]
        texts = (synset.get(key, "").strip() for key in ("ruthes_name", "definition"))
        definitions[id] = ": ".join(filter(None, texts))
    if not words:
        raise UserError(
            f"baseline.thesaurus={folder} has no synsets. Name the folder with RuWordNet's files, "
            "such as synsets.N.xml and synset_relations.N.xml."
        )
    for file, relation in _elements(folder, "synset_relations", "relation"):
        name, parent, child = _attributes(file, relation, "name", "parent_id", "child_id")
        if name in ("hypernym", "hyponym"):  # the child of a hypernym row is the broader synset
            links.add((parent, child) if name == "hypernym" else (child, parent))
    if not links:
        log.warning("%s has no hypernyms. Add RuWordNet's files such as synset_relations.N.xml.", folder)
    return Thesaurus(words, definitions, sorted(links))


def _elements(folder: Path, kind: str, tag: str) -> Iterator[tuple[Path, Any]]:
    for file in paths_below(folder):
        name = plain_name(file).name.lower()
        if name.partition(".")[0] == kind and name.endswith(".xml"):
            try:
                root = ElementTree.fromstring(read_text(file).lstrip())
            except (ElementTree.ParseError, DefusedXmlException) as error:
                raise UserError(f"{file} is not plain, well-formed XML: {error}. Copy it again.") from None
            yield from ((file, element) for element in root.iter(tag))


def _attributes(file: Path, element: Any, *names: str) -> list[str]:
    if missing := [name for name in names if not element.get(name)]:
        raise UserError(
            f"{file}: a <{element.tag}> with {element.attrib} has no {missing[0]}. Mend or remove it."
        )
    return [element.get(name).strip() for name in names]
