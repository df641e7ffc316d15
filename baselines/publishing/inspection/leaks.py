"""Whether the order or the ids of the inputs tell their gold.

The inputs are lined up in several ways. In each, we count the pairs at a given distance that have the same
gold, and test that count against a shuffled file's. Distance 1 finds a sorted file, and the others a cycle.
"""

import random
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from statistics import quantiles
from typing import NamedTuple

import numpy as np

from baselines.core.ids import natural_order
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples

FALSE_ALARMS = 0.01  # at most this share of shuffled files is flagged, over all the tests
MIN_EXCESS = 0.2  # of the way from chance to certainty; texts on one topic agree a little in any corpus
MAX_DISTANCE = 12
MAX_GRADES = 10  # gold with more values than this is cut into quartiles
ID_PART = re.compile(r"\d+|[^\W\d_]+")
ID_PLACES = {0: "first", 1: "second", 2: "third", -2: "last but one", -1: "last"}
FILE_ORDER = "the file's order"


class Leak(NamedTuple):
    order: str
    distance: int
    same_gold: float  # the share of the pairs at that distance
    by_chance: float
    p: float

    def __str__(self) -> str:
        subject = "The order gives" if self.order == FILE_ORDER else "The ids give"
        pairs = "neighbours" if self.distance == 1 else f"inputs that are {self.distance} apart"
        return (
            f"{subject} the gold away. In {self.order}, {self.same_gold:.0%} of {pairs} have the same gold, "
            f"against {self.by_chance:.0%} by chance."
        )


def find(task: AnyTask, examples: AnyExamples) -> list[Leak]:
    """Give the clearest leak of the order, and that of the ids, if there are such."""
    classes = _classes(task, examples)
    if len(set(classes.values())) < 2:
        return []
    scopes = {r.id: task.unit(r) if task.labels_are_per_unit else "" for r in examples.inputs}
    orders = dict(_orders(list(classes)))
    clearest: dict[bool, Leak] = {}
    for name, order in orders.items():
        # Half of the false alarms are allowed to distance 1, a quarter to distance 2, and so on.
        tests = _tests(name, [(scopes[id], classes[id]) for id in order])
        for leak in (leak for leak in tests if leak.p < FALSE_ALARMS / len(orders) / 2**leak.distance):
            best = clearest.setdefault(name == FILE_ORDER, leak)
            clearest[name == FILE_ORDER] = max(best, leak, key=lambda own: round(own.same_gold, 2))
    return list(clearest.values())


def _classes(task: AnyTask, examples: AnyExamples) -> Mapping[str, Hashable]:
    classes = {r.id: task.gold_class(examples.gold[r.id]) for r in examples.inputs if r.id in examples.gold}
    grades = {id: value for id, value in classes.items() if isinstance(value, float)}
    if len(set(grades.values())) <= MAX_GRADES:
        return classes
    cuts = quantiles(grades.values())
    return {id: sum(grade > cut for cut in cuts) for id, grade in grades.items()}


def _orders(ids: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A part of an id may name the label, as in 17_pos. Ties are broken at random, so only it can tell."""
    pieces, drawn = {id: ID_PART.findall(id) for id in ids}, random.Random(0).sample(ids, len(ids))
    orders = {FILE_ORDER: ids, "the order of the ids": sorted(drawn, key=natural_order)}
    for place, name in ID_PLACES.items():
        parts = {id: "".join(own[place:][:1]) for id, own in pieces.items()}
        if len(keys := {part: natural_order(part) for part in set(parts.values())}) > 1:
            orders[f"the order of the ids' {name} part"] = sorted(drawn, key=lambda id: keys[parts[id]])
    seen = []
    for name, order in orders.items():
        if order not in seen:
            seen.append(order)
            yield name, order


def _tests(name: str, line: Sequence[tuple[str, Hashable]]) -> Iterator[Leak]:
    """`line` has each input's scope and class. Only inputs of one scope are compared."""
    counts, sizes = Counter(line), Counter(scope for scope, _ in line)
    chances = dict.fromkeys(sizes, 0.0)
    for (scope, _), count in counts.items():
        chances[scope] += count * (count - 1) / max(sizes[scope] * (sizes[scope] - 1), 1)
    numbers = {item: number for number, item in enumerate(counts)}
    gathered = np.array([numbers[item] for item in sorted(line, key=lambda item: item[0])])
    for distance in range(1, MAX_DISTANCE + 1):
        within = {scope: max(size - distance, 0) for scope, size in sizes.items() if chances[scope] < 1}
        sure = sum(max(size - distance, 0) for scope, size in sizes.items() if scope not in within)
        if not (pairs := sum(within.values())):
            return
        same = int((gathered[distance:] == gathered[:-distance]).sum()) - sure
        chance = sum(chances[scope] * count for scope, count in within.items()) / pairs
        if chance and same / pairs >= chance + MIN_EXCESS * (1 - chance):
            yield Leak(name, distance, same / pairs, chance, _binomial_tail(same, pairs, chance))


def _binomial_tail(successes: int, trials: int, chance: float) -> float:
    """Under shuffling, the count varies no more than a binomial one, so this p is on the safe side."""
    from scipy.special import bdtrc  # slow to import

    return float(bdtrc(successes - 1, trials, chance))
