"""Check the intervals, the paired tests and the groups of ranks where the truth is known.

Each trial draws a test set from a large made-up population of units. Two equal systems answer each unit: they
share its difficulty, and err independently. Name `pairs`, `groups` or `seeds` to run one check alone.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from baselines.core.interfaces import Metric, Rows
from baselines.detox.metric import ORDERS, Chrf
from baselines.linking.metric import Accuracy
from baselines.ner.metric import TokenF1
from baselines.workflows.statistics import resampling
from baselines.workflows.statistics.groups import rank_groups
from baselines.wsi.metric import WeightedAri

POPULATION = 20_000
Row = dict[str, float]
Random = np.random.Generator


def word(random: Random, size: int, ease: float) -> Row:
    return {"ari": float(np.clip(random.normal(ease - 0.5, 0.15), -0.1, 1)), "contexts": 5 * size}


def document(random: Random, size: int, ease: float) -> Row:
    row: Counter[str] = Counter()
    for type, gold in (("per", size), ("org", size // 2)):
        correct, spurious = int(random.binomial(gold, ease)), int(random.poisson((1 - ease) * gold))
        for side, count in (("gold", gold), ("correct", correct), ("predicted", correct + spurious)):
            row.update({f"{type}/{side}_{unit}": count for unit in ("tokens", "spans")})
    return dict(row)


def post(random: Random, size: int, ease: float) -> Row:
    return {"queries": size, "correct": int(random.binomial(size, ease))}


def comment(random: Random, size: int, ease: float) -> Row:
    wanted, given = 6 + 3 * size, 6 + int(random.poisson(3 * size))
    row: Row = {"chrf": ease}
    for order in ORDERS:
        shared = int(random.binomial(min(wanted, given), ease ** (order / 2)))
        row |= {
            f"output_{order}grams": given,
            f"reference_{order}grams": wanted,
            f"shared_{order}grams": shared,
        }
    return row


# Each task's metric, its unit, and the units of a test set: those of bts-rnc, factRuEval, NEREL and RUSSE.
TASKS: dict[str, tuple[Metric[Any, Any], Callable[[Random, int, float], Row], int]] = {
    "wsi": (WeightedAri(), word, 30),
    "ner": (TokenF1(), document, 132),
    "linking": (Accuracy(), post, 93),
    "detox": (Chrf(), comment, 800),
}


def simulate(task: str, trials: int = 1000, resamples: int = 1000) -> dict[str, float]:
    metric, make_row, units = TASKS[task]
    random = np.random.default_rng(0)
    traits = zip(
        1 + random.negative_binomial(3, 0.15, POPULATION), random.beta(8, 2, POPULATION), strict=True
    )
    pairs = [[make_row(random, int(size), float(ease)) for _ in range(2)] for size, ease in traits]
    truth = metric.summarize(first for first, _ in pairs)[metric.main]
    hits: Counter[str] = Counter()
    for trial in range(trials):
        drawn = random.integers(POPULATION, size=units)
        first, second = ({str(n): pairs[unit][side] for n, unit in enumerate(drawn)} for side in (0, 1))
        low, high = resampling.intervals(metric, [first], resamples, trial)[metric.main]
        difference = resampling.compare(metric, first, second, resamples, trial)[metric.main]
        hits["covers_the_score"] += low <= truth <= high
        hits["covers_the_difference"] += difference.interval[0] <= 0 <= difference.interval[1]
        hits["rejects"] += difference.p <= 0.05
    return {name: count / trials for name, count in hits.items()}


def simulate_groups(task: str, teams: int, trials: int = 1000) -> dict[str, float]:
    """Give the share of trials in which equal teams are split into groups."""
    metric, make_row, units = TASKS[task]
    random, hits = np.random.default_rng(0), Counter[str]()
    sizes, eases = 1 + random.negative_binomial(3, 0.15, 10 * units), random.beta(8, 2, 10 * units)
    # A team draws its answer to a unit from these, which is much faster than making it anew.
    answers = [
        [make_row(random, int(s), float(e)) for _ in range(20)] for s, e in zip(sizes, eases, strict=True)
    ]
    for trial in range(trials):
        drawn = random.integers(len(answers), size=units).tolist()
        rows = [
            {str(n): answers[unit][k] for n, (unit, k) in enumerate(zip(drawn, picks, strict=True))}
            for picks in random.integers(20, size=(teams, units)).tolist()
        ]
        rows.sort(key=lambda own: -metric.summarize(own.values())[metric.main])
        hits["splits"] += rank_groups(metric, rows, metric.main, trial)[-1] > 1
    return {name: count / trials for name, count in hits.items()}


def simulate_seeds(seeds: int, spread: float, trials: int = 1000, resamples: int = 200) -> dict[str, float]:
    """Two recipes are equal, but each run's accuracy is off by a normal error whose SD is `spread`."""
    metric, make_row, units = TASKS["linking"]
    random, hits = np.random.default_rng(0), Counter[str]()

    def run(sizes: list[int], eases: Any) -> Rows:
        own = np.clip(eases + random.normal(0, spread), 0, 1).tolist()
        return {str(n): make_row(random, size, own[n]) for n, size in enumerate(sizes)}

    for trial in range(trials):
        traits = (1 + random.negative_binomial(3, 0.15, units)).tolist(), random.beta(8, 4, units)
        first, second = ([run(*traits) for _ in range(seeds)] for _ in range(2))
        low, high = resampling.compare_seeds(metric, first, second, resamples, trial)[metric.main].interval
        hits["covers_the_difference"] += low <= 0 <= high
        low, high = resampling.compare(metric, first[0], second[0], resamples, trial)[metric.main].interval
        hits["two_single_runs_cover_it"] += low <= 0 <= high
    return {name: count / trials for name, count in hits.items()}


if __name__ == "__main__":
    checks = sys.argv[1:] or ["pairs", "groups", "seeds"]
    for name in TASKS if "pairs" in checks else ():
        print(json.dumps({name: simulate(name)}), flush=True)
    for name, teams in [("wsi", 2), ("wsi", 30), ("linking", 5), ("ner", 3)] if "groups" in checks else ():
        print(json.dumps({f"{name}, {teams} teams": simulate_groups(name, teams)}), flush=True)
    for seeds, spread in [(3, 0.0), (3, 0.03), (5, 0.03)] if "seeds" in checks else ():
        print(json.dumps({f"{seeds} seeds, SD {spread}": simulate_seeds(seeds, spread, 400)}), flush=True)
