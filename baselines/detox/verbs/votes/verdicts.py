"""From votes to verdicts: dropping careless workers, and the two ways to decide."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from baselines.core.errors import unknown
from baselines.corpora.alpha import alpha
from baselines.detox.verbs.votes.pools import Item, Pool, Votes
from baselines.detox.verbs.votes.questions import GOOD

MAJORITY, DAWID_SKENE = METHODS = ("majority", "dawid_skene")
ROUNDS, SMOOTHING = 100, 0.01
TIE = 1e-9

Verdicts = dict[Item, int]  # only of the items that are decided


@dataclass(frozen=True)
class Rule:
    method: str
    min_accuracy: float
    keep_untested: bool
    min_votes: int | None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)

    @property
    def signature(self) -> str:
        parts = [self.method, f"min_accuracy:{self.min_accuracy:g}"]
        parts += ["untested:dropped"] * (not self.keep_untested)
        return "|".join(parts + [f"min_votes:{self.min_votes}"] * bool(self.min_votes))


@dataclass(frozen=True)
class Tally:
    """One question's votes under a rule."""

    pool: Pool
    rule: Rule

    @cached_property
    def workers(self) -> Counter[str]:
        """The number of each worker's votes on real items."""
        counts = Counter(dict.fromkeys(self.pool.controls, 0))
        counts.update(worker for votes in self.pool.votes.values() for worker in votes)
        return counts

    @cached_property
    def accuracy(self) -> dict[str, float]:
        return {worker: fmean(answers) for worker, answers in self.pool.controls.items()}

    @cached_property
    def dropped(self) -> set[str]:
        careless = {worker for worker, share in self.accuracy.items() if share < self.rule.min_accuracy}
        return (
            careless if self.rule.keep_untested else careless | (self.workers.keys() - self.accuracy.keys())
        )

    @cached_property
    def kept(self) -> Votes:
        return {
            item: {worker: answer for worker, answer in votes.items() if worker not in self.dropped}
            for item, votes in self.pool.votes.items()
        }

    def votes_needed(self, item: Item, method: str) -> int:
        """A majority is of all who voted, so dropping workers cannot hand the verdict to those few left."""
        return self.rule.min_votes or (self.pool.voters[item] // 2 + 1 if method == MAJORITY else 1)

    @cached_property
    def by_majority(self) -> Verdicts:
        verdicts = {}
        for item, votes in self.kept.items():
            (answer, most), (_, next_most), *_ = [*Counter(votes.values()).most_common(2), (0, 0), (0, 0)]
            if most >= self.votes_needed(item, MAJORITY) and most > next_most:
                verdicts[item] = answer
        return verdicts

    @cached_property
    def by_dawid_skene(self) -> Verdicts:
        found = dawid_skene(self.kept, len(self.pool.question.answers))
        return {
            i: answer for i, answer in found.items() if len(self.kept[i]) >= self.votes_needed(i, DAWID_SKENE)
        }

    @property
    def verdicts(self) -> Verdicts:
        return self.by_majority if self.rule.method == MAJORITY else self.by_dawid_skene

    def summary(self) -> dict[str, Any]:
        pool, verdicts, labels = self.pool, self.verdicts, self.pool.question.labels
        undecided = [item for item in pool.votes if item not in verdicts]
        good = sum(answer == GOOD for answer in verdicts.values())
        orders = {"alpha": None} | ({"ordinal_alpha": range(len(labels))} if len(labels) > 2 else {})
        return {
            "answers": labels,
            "items": len(pool.votes),
            "workers": len(self.workers),
            "workers_untested": len(self.workers) - len(self.accuracy),
            "workers_dropped": len(self.dropped),
            "control_votes": sum(map(len, pool.controls.values())),
            "votes": self.workers.total(),
            "votes_kept": sum(map(len, self.kept.values())),
            "set_aside": dict(sorted(pool.set_aside.items())),
            "undecided": len(undecided),
            "too_few_votes": sum(
                len(self.kept[i]) < self.votes_needed(i, self.rule.method) for i in undecided
            ),
            "good": good,
            "bad": len(verdicts) - good,
            **{
                f"{name}_{part}": alpha((answers.values() for answers in votes.values()), order)
                for name, order in orders.items()
                for part, votes in (("all", pool.votes), ("kept", self.kept))
            },
            "majority_verdicts": len(self.by_majority),
            "dawid_skene_agrees": len(self.by_majority.items() & self.by_dawid_skene.items()),
        }

    def worker_records(self) -> list[dict[str, Any]]:
        return [
            {
                "question": self.pool.question.name,
                "worker": self.pool.spellings[worker],
                "votes": votes,
                "control_votes": len(self.pool.controls.get(worker, ())),
                "accuracy": self.accuracy.get(worker),
                "kept": worker not in self.dropped,
            }
            for worker, votes in sorted(self.workers.items())
        ]


def dawid_skene(votes: Votes, answers: int) -> Verdicts:
    """Estimate each worker's confusion matrix and each item's answer by EM. A tie gives no verdict."""
    from scipy.sparse import coo_array  # slow to import

    if not (items := [item for item in votes if votes[item]]):
        return {}
    workers: dict[str, int] = {}
    rows, columns = np.transpose(
        [
            (row, workers.setdefault(worker, len(workers)) * answers + answer)
            for row, item in enumerate(items)
            for worker, answer in votes[item].items()
        ]
    )
    shape = len(items), len(workers) * answers
    said = coo_array((np.ones(len(rows)), (rows, columns)), shape).tocsr()  # [item, (worker, answer given)]
    belief = said @ np.tile(np.eye(answers), (len(workers), 1))  # [item, true answer], from the vote counts
    for _ in range(ROUNDS):
        belief /= belief.sum(1, keepdims=True)
        confusion = (said.T @ belief).reshape(-1, answers, answers) + SMOOTHING  # [worker, given, true]
        confusion /= confusion.sum(1, keepdims=True)
        with np.errstate(divide="ignore"):  # an answer that nobody gave has no chance
            evidence = np.log(belief.mean(0)) + said @ np.log(confusion).reshape(-1, answers)
        belief = np.exp(evidence - evidence.max(1, keepdims=True))
    is_clear = (belief > 1 - TIE).sum(1) == 1
    return {
        item: int(row.argmax()) for item, row, clear in zip(items, belief, is_clear, strict=True) if clear
    }
