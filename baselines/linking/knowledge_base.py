"""The knowledge base as a resource: how a command reads it, hands it over, and checks ids against it."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Examples, Resource
from baselines.linking import nil
from baselines.linking.formats import mismatches
from baselines.linking.formats.bases import read_base
from baselines.linking.records import NIL, Base, Link

log = logging.getLogger(__name__)


class KnowledgeBase(Resource):
    title = "knowledge base"

    def read(self, path: Path) -> Base:
        return read_base(path)

    def of_dataset(self, dataset: Any) -> Base | None:
        return dataset.base() if hasattr(dataset, "base") else None

    def give(self, baseline: Any, value: Base | None) -> Base | None:
        """A baseline finds it in its attribute `base`. One that must index it defines `use_base`."""
        if value is not None and hasattr(baseline, "use_base"):
            baseline.use_base(value)
        elif value is not None:
            baseline.base = value
        return getattr(baseline, "base", None)

    def interpret(self, value: Any, examples: Examples[Any, Any]) -> Examples[Any, Any]:
        ids = {entry.id for entry in value or ()}
        gold = {id: {m: _unfloated(own[m], ids) for m in own} for id, own in examples.gold.items()}
        return replace(examples, gold=nil.resolved(gold, ids))

    def check_gold(self, value: Any, examples: Examples[Any, Any], *, is_users: bool) -> None:
        """Refuse a user's file with unknown gold ids. Only warn for a named data set: users cannot fix it."""
        if not (outside := _outside(value, examples)):
            return
        ids = list(dict.fromkeys(link.entity for link in outside))
        found = f"{outside[0].place}: the knowledge base lacks the gold id {ids[0]!r}."
        if len(outside) > 1:
            found += f" It lacks {len(outside)} answers in all: {some(ids)}."
        if is_users:
            cause = mismatches.with_base(value, ids)
            fix = cause or "Name the right knowledge base with kb=, add the entry, or write NIL."
            raise UserError(f"{found} {fix} If another column has the ids, name it with columns.gold=.")
        log.warning("%s No system can give them.", found)

    def mismatches(self, value: Any, predicted: Examples[Any, Any]) -> list[str]:
        if value is None or not (outside := _outside(value, predicted)):
            return []
        ids = list(dict.fromkeys(link.entity for link in outside))
        counted = f"{len(outside)} answers are" if len(outside) > 1 else "1 answer is"
        found = f"{counted} not in the knowledge base, and will count as wrong: {some(ids)}."
        cause = mismatches.with_base(value, ids)
        fix = cause or "Name the knowledge base that was linked to with kb=, or write NIL."
        return [f"{found} The first is at {outside[0].place}. {fix}"]


def _outside(base: Base, examples: Examples[Any, Any]) -> list[Link]:
    ids = {NIL, *(entry.id for entry in base)}
    links = (link for links in nil.resolved(examples.gold, ids).values() for link in links.values())
    return [link for link in links if link.entity not in ids]


def _unfloated(link: Link, ids: set[str]) -> Link:
    """In a column that has a gap, pandas saves the id 2 as 2.0."""
    whole = link.entity.removesuffix(".0")
    return (
        replace(link, entity=whole) if link.entity not in ids and whole.isdigit() and whole in ids else link
    )
