"""The verdicts on all the questions together, and the human scores that follow from them."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.ids import natural_order
from baselines.detox.verbs.votes.intervals import share_interval
from baselines.detox.verbs.votes.pools import Item, Pool, counted
from baselines.detox.verbs.votes.questions import GOOD, QUESTIONS
from baselines.detox.verbs.votes.verdicts import Rule, Tally

log = logging.getLogger(__name__)


class Study:
    def __init__(self, pools: Sequence[Pool], rule: Rule) -> None:
        for first, second in combinations(pools, 2):
            _check_same_items(first, second)
        self.rule, self.tallies = rule, [Tally(pool, rule) for pool in pools]
        self.items = sorted(
            {item for pool in pools for item in pool.votes},
            key=lambda item: (item.system, natural_order(item.id), item.id),
        )
        self.rewrites = {item: text for pool in pools for item, text in pool.rewrites.items()}
        self._sources = {item: text for pool in pools for item, text in pool.sources.items()}
        self._sources_by_id = {item.id: text for item, text in sorted(self._sources.items())}
        self.spellings = {name: spelled for pool in pools for name, spelled in pool.spellings.items()}
        self.systems: dict[str, list[Item]] = {}
        for item in self.items:
            self.systems.setdefault(item.system, []).append(item)
        for pool in pools:
            if missing := [item for item in self.items if item not in pool.votes]:
                log.warning(
                    "%s: there are no votes on %s of the other questions, such as %s.",
                    *(pool.question.name, counted(len(missing), "item"), missing[0]),
                )

    @cached_property
    def is_good(self) -> dict[str, dict[Item, bool]]:
        """For each human score, whether each decided item is good. J needs all three verdicts."""
        factors = {
            tally.pool.question.factor: {item: answer == GOOD for item, answer in tally.verdicts.items()}
            for tally in self.tallies
        }
        if len(factors) < len(QUESTIONS):
            return factors
        decided = (item for item in self.items if all(item in own for own in factors.values()))
        return factors | {"j": {item: all(own[item] for own in factors.values()) for item in decided}}

    def source_of(self, item: Item) -> str:
        """Name the comment that was rewritten. Its rewrites are not independent of each other."""
        return self._sources.get(item) or self._sources_by_id.get(item.id, item.id)

    @property
    def signature(self) -> str:
        pools = [tally.pool for tally in self.tallies]
        votes = [(p.question.name, list(p.votes.items()), list(p.voters.values())) for p in pools]
        accuracy = [tally.accuracy for tally in self.tallies]
        return f"detox|human|{self.rule.signature}|votes:{digest([votes, accuracy])[:8]}"

    def scores(self, items: Collection[Item]) -> dict[str, Any]:
        """Give each score of these items, with its interval and the counts behind it."""
        found: dict[str, dict[str, Any]] = {"scores": {}, "intervals": {}, "counts": {}}
        for name, is_good in self.is_good.items():
            decided = [item for item in items if item in is_good]
            outcomes = [is_good[item] for item in decided]
            counts = {"good": sum(outcomes), "decided": len(decided), "undecided": len(items) - len(decided)}
            found["counts"][name] = counts
            if decided:
                found["scores"][name] = counts["good"] / len(decided)
                found["intervals"][name] = share_interval(outcomes, list(map(self.source_of, decided)))
        return found

    def verdict_records(self) -> list[dict[str, Any]]:
        def record(item: Item) -> dict[str, Any]:
            cells: dict[str, Any] = {"system": self.spellings[item.system]} if any(self.systems) else {}
            cells |= {"item": item.id} | ({"rewrite": self.rewrites.get(item)} if self.rewrites else {})
            for tally in self.tallies:
                question, answer = tally.pool.question, tally.verdicts.get(item)
                cells[question.name] = None if answer is None else question.labels[answer]
            return cells | ({"good": self.is_good["j"].get(item)} if "j" in self.is_good else {})

        return list(map(record, self.items))


def differing(first: Mapping[Item, str], second: Mapping[Item, str]) -> tuple[list[Item], bool]:
    """Give the items that have different texts, and whether most do. Then the ids do not correspond."""
    is_same = {
        item: text.casefold() == second[item].casefold() for item, text in first.items() if item in second
    }
    counts = Counter(is_same.values())
    return [item for item, same in is_same.items() if not same], counts[False] > counts[True]


def _check_same_items(first: Pool, second: Pool) -> None:
    both = f"The votes on {first.question.name} and on {second.question.name}"
    if shared := first.cells & second.cells:
        raise UserError(
            f"{both} would both be read from the column {min(shared)[1]}. Give each question a file, or a "
            "column named after it, or add a column question that says toxicity, meaning or fluency."
        )
    advice = "Name a column that has the same id for a rewrite in every file, with columns.item=."
    if not first.votes.keys() & second.votes.keys():
        examples = " and ".join(str(next(iter(pool.votes))) for pool in (first, second))
        raise UserError(f"{both} share no item. Their first are {examples}. {advice}")
    if items := differing(first.rewrites, second.rewrites)[0]:  # J would join verdicts on different texts
        raise UserError(
            f"{both} show different rewrites for {counted(len(items), 'item')}, such as {items[0]}. {advice}"
        )
