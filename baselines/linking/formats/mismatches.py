"""Why a file's entity ids cannot be those of the knowledge base, or of the gold."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from baselines.core.errors import some
from baselines.core.interfaces import Examples
from baselines.linking.records import NIL, Base, Document, Links

NO_ENTITY = {"null", "none", "nan", "n/a", "unknown", "-", "-1"}
MIN_DISTINCT = 3  # fewer ids show no pattern


def with_base(base: Base, unknown: Sequence[str]) -> str:
    """Name the likely cause of ids that the knowledge base lacks, with its fix, if one shows."""
    ids = {_bare(entry.id): entry.id for entry in base}
    names, aliases = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for entry in base:
        names[entry.name.casefold()].append(entry.id)
        for alias in entry.aliases:
            aliases[alias.casefold()].append(entry.id)
    for written in unknown:
        folded = written.casefold()
        if (owners := names.get(folded) or aliases.get(folded)) and folded != owners[0].casefold():
            kind = "an entry's name" if folded in names else "another name of an entry"
            return f"{written!r} is {kind}. Give its id, {'one of ' * (len(owners) > 1)}{some(owners)}."
        if _bare(written) in ids:
            return _respelt(written, ids[_bare(written)])
        if written.casefold() in NO_ENTITY:
            return _not_nil(written)
    return ""


def with_gold(examples: Examples[Document, Links], predictions: Mapping[str, Links]) -> list[str]:
    """Look for evidence of another spelling or another set of ids. Wrong answers alone are none."""
    answers = [
        (examples.gold[d.id][m.id].entity, predictions[d.id][m.id].entity, d.name(m))
        for d in examples.inputs
        for m in d.mentions
        if m.id in examples.gold.get(d.id, ())
    ]
    gold, predicted = (dict.fromkeys(answer[side] for answer in answers) for side in (0, 1))
    blanks = [id for id in predicted if id.casefold() in NO_ENTITY and id not in gold]
    found = [_not_nil(id) for id in blanks if NIL in gold and NIL not in predicted]
    linked = [answer for answer in answers if NIL not in answer[:2] and answer[1] not in blanks]
    if linked and gold.keys() & predicted.keys() <= {NIL} and (cause := _cause(linked)):
        found.append(f"No predicted id is among the gold's. {cause}")
    return found


def _cause(linked: Sequence[tuple[str, str, str]]) -> str:
    """Each item has the gold id, the predicted id and the mention's text."""
    gold, predicted = (dict.fromkeys(answer[side] for answer in linked) for side in (0, 1))
    respelt = [(own, right) for right, own, _ in linked if _bare(own) == _bare(right)]
    if 2 * len(respelt) > len(linked):
        return _respelt(*respelt[0])
    shapes = set(map(_shape, gold))
    if len(shapes) > 1 or "#" not in "".join(shapes) or shapes & set(map(_shape, predicted)):
        return ""
    compared = f"The predictions have {some(predicted, 3)}, and the gold has {some(gold, 3)}."
    if 2 * sum(own.casefold() == name.casefold() for _, own, name in linked) >= len(linked):
        return f"{compared} Give each entry's id, not its name."
    is_pattern = min(len(gold), len(predicted)) >= MIN_DISTINCT
    return f"{compared} Give the ids of the gold's knowledge base, not names or another's ids." * is_pattern


def _bare(id: str) -> str:
    """Drop the letter case, a URL or a prefix such as wd:, and what a spreadsheet does to a number."""
    return re.split("[/:#]", id.casefold().rstrip("/"))[-1].removesuffix(".0").lstrip("0").replace("_", " ")


def _shape(id: str) -> str:
    return re.sub(r"\d+", "#", id)


def _respelt(written: str, right: str) -> str:
    how = "in another letter case" if written.casefold() == right.casefold() else "spelt another way"
    return f"{written!r} is the id {right!r} {how}. Ids must match exactly."


def _not_nil(written: str) -> str:
    return f"{written!r} is read as an entry's id. Write NIL for a mention that has no entry."
