"""CHIP 2019, NEREL and CCKS 2019, each read as documents and a knowledge base."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, expecting
from baselines.core.files.cells import as_text
from baselines.core.files.tables import read_table
from baselines.core.interfaces import Examples
from baselines.core.reading import read_lines, read_text
from baselines.core.records import read_jsonl
from baselines.linking.formats.drafts import Draft, Given, examples_of, placed, with_distinct_ids
from baselines.linking.records import NIL, Assertion, Document, Entry, Link, Links, Mention, entity_id

log = logging.getLogger(__name__)


def read_chip(path: Path, split: str) -> Examples[Document, Links]:
    """Read each row's term as a document. An entry's id is its name, since the gold answers are names."""
    drafts, rows = [], list(read_table(path, ["原始词", "标准词"]))
    for number, (where, row) in enumerate(rows, start=1):
        term, answer = row["原始词"], row["标准词"].strip()
        if "##" not in answer:
            mention = Given(where, term, (0, len(term)), Link(answer, place=where))
            drafts.append(Draft(where, f"{split}-{number}", term, [mention]))
    log.info("%s: left out %d rows that have several answers.", path.name, len(rows) - len(drafts))
    return examples_of(map(placed, drafts))


def read_chip_base(path: Path) -> list[Entry]:
    names = []
    for where, line in read_lines(path):
        with expecting("a code, a tab and a name", where):
            names.append(line.split("\t")[1].strip())
    return [Entry(name, name) for name in dict.fromkeys(names)]


class Article(NamedTuple):
    """One NEREL article."""

    document: Document
    gold: Links
    labels: list[tuple[str, str]]  # an entity, and the label stored on a link to it
    relations: list[tuple[str, Assertion]]  # an entity, and what the article says of it
    malformed: list[str]  # the places of links that name no entity or no span


def read_nerel(annotation_file: Path) -> Article:
    """A span keeps its first link. A discontinuous span runs from its first character to its last."""
    text = read_text(annotation_file.with_suffix(".txt"))
    spans, surfaces, labels, pairs, malformed = {}, {}, [], [], []
    gold: Links = {}
    for where, line in read_lines(annotation_file):
        with expecting("a line of brat's standoff format", where):
            if line.startswith("T"):
                id, body, surface = line.split("\t", 2)
                offsets = [int(number) for number in re.split("[ ;]", body)[1:]]
                spans[id], surfaces[id] = Mention(id, min(offsets), max(offsets)), surface
                if max(offsets) > len(text):
                    raise UserError(f"{where}: the span is outside its text. Restore the text's line ends.")
            elif line.startswith("R"):
                pairs.append(re.findall(r"\t(\S+) Arg1:(\S+) Arg2:(\S+)", line)[0])
        if link := re.match(r"N\d+\tReference (T\d+) Wikidata:(Q\d+|NULL)(?:\t(.*))?$", line):
            entity = NIL if link[2] == "NULL" else link[2]
            gold.setdefault(link[1], Link(entity, place=where))
            labels += [(entity, link[3].strip())] if entity != NIL and (link[3] or "").strip() else []
        elif line.startswith("N"):
            malformed.append(where)
    malformed += [gold.pop(id).place for id in list(gold) if id not in spans]
    mentions = tuple(sorted((spans[id] for id in gold), key=lambda m: (m.start, m.stop, m.id)))
    document = Document(annotation_file.stem, text, mentions)
    relations = [
        (gold[own].entity, Assertion(kind.lower().replace("_", " "), surfaces[other], document.fingerprint))
        for kind, first, second in pairs
        for own, other in ((first, second), (second, first))
        if own in gold and other in spans and kind != "ALTERNATIVE_NAME"
    ]
    return Article(document, gold, labels, relations, malformed)


def nerel_base(train: Iterable[Article], others: Iterable[Article]) -> list[Entry]:
    """Entry names are Wikidata labels, so they may come from any split. All else comes from train."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    assertions: dict[str, list[Assertion]] = {}
    train = list(train)
    for article in [*train, *others]:
        for entity, label in article.labels:
            labels[entity][label] += 1
    for article in train:
        for link in article.gold.values():
            assertions.setdefault(link.entity, [])
        for entity, assertion in dict.fromkeys(article.relations):
            assertions[entity].append(assertion)
    entries = []
    for id in sorted({*labels, *assertions} - {NIL}):
        name, *aliases = [label for label, _ in labels[id].most_common()] or [""]
        entries.append(Entry(id, name, tuple(aliases), tuple(assertions.get(id, ()))))
    return entries


def read_ccks(path: Path) -> Examples[Document, Links]:
    drafts = []
    for where, record in read_jsonl(path):
        with expecting('"text_id", "text" and "mention_data"', where):
            mentions = [_ccks_mention(where, **mention) for mention in record["mention_data"]]
            drafts.append(Draft(where, str(record["text_id"]), as_text(record["text"]), mentions))
    return examples_of(map(placed, with_distinct_ids(drafts)))


def _ccks_mention(where: str, /, mention: object, offset: str, kb_id: object, **_: object) -> Given:
    name, start = as_text(mention), int(offset)
    return Given(where, name, (start, start + len(name)), Link(entity_id(str(kb_id)), place=where))


def ccks_base(train: Examples[Document, Links]) -> list[Entry]:
    """An entry has no name but its training mentions, and its assertions are their titles."""
    titles: defaultdict[str, list[Assertion]] = defaultdict(list)
    for document in train.inputs:
        for entity in dict.fromkeys(link.entity for link in train.gold.get(document.id, {}).values()):
            titles[entity].append(Assertion("", document.text, document.fingerprint))
    return [Entry(id, "", (), tuple(assertions)) for id, assertions in titles.items() if id != NIL]


def entities_by_name(train: Examples[Document, Links]) -> Mapping[str, set[str]]:
    entities: defaultdict[str, set[str]] = defaultdict(set)
    for document in train.inputs:
        for mention in document.mentions:
            entities[document.name(mention)] |= {train.gold[document.id][mention.id].entity} - {NIL}
    return entities
