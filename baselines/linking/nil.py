"""Labels such as NIL0001 and NIL_Person, which corpora use to cluster or to type their NIL mentions."""

import re
from collections.abc import Container, Mapping
from dataclasses import replace

from baselines.core.interfaces import Examples
from baselines.linking.records import NIL, Document, Link, Links

# Nile, NILE and Nil_Desperandum are names. --NME-- and --OOKBE-- are AIDA's NIL.
TYPED_NIL = re.compile(
    r"(?i:nil[\W_]?\d+|[<\[]nil[>\]])|(?:NIL|nil)[\W_].*|--(?:NME|OOKBE|NIL)--"
    r"|NIL(?:PER|ORG|LOC|GPE|FAC|MISC|OTHER|UKN)\w*"
)


def is_typed_nil(entity: str) -> bool:
    return bool(TYPED_NIL.fullmatch(entity))


def resolved(answers: Mapping[str, Links], entries: Container[str]) -> dict[str, Links]:
    """Turn each such label that a file gave into NIL, unless it is the id of one of these entries."""

    def resolve(link: Link) -> Link:
        if link.is_entry or not (link.place and is_typed_nil(link.entity)):
            return link
        return replace(link, is_entry=True) if link.entity in entries else replace(link, entity=NIL)

    return {id: {mention: resolve(link) for mention, link in links.items()} for id, links in answers.items()}


def as_scored(
    examples: Examples[Document, Links], predictions: Mapping[str, Links]
) -> tuple[Examples[Document, Links], Mapping[str, Links]]:
    """A competition's scoring program has no knowledge base, but its gold marks which ids are entries."""
    entries = {link.entity for links in examples.gold.values() for link in links.values() if link.is_entry}
    return replace(examples, gold=resolved(examples.gold, entries)), resolved(predictions, entries)
