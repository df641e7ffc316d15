"""Choosing which stages of a trained ranker answer: each must earn its place on held-out mentions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from baselines.linking.models.ranker.features import CandidateSet
from baselines.linking.models.ranker.scorer import MatchScorer
from baselines.linking.records import Links

SCORER, BI_ENCODER, CROSS_ENCODER = "feature scorer", "bi-encoder", "cross-encoder"
FOLDS = 3

Example = tuple[CandidateSet, int]  # a training mention, and the row of its answer


@dataclass
class Choice:
    """What training decided. Without the scorer, the untrained linker answers."""

    dropped: list[str] = field(default_factory=list)
    loses_in_folds: bool = False  # the scorer, to the untrained linker, on few training mentions
    checks_names: bool = False  # the scorer knows no NIL, so the untrained linker judges its answers' names
    confidence: float = 0  # as the cross-encoder was trained


def choose(
    extras: Sequence[str], accuracy: Callable[[Collection[str]], float], *, loses_ties: bool
) -> tuple[list[str], str]:
    """Give the stages to drop, and the reason. `accuracy` scores the ranker without the given stages."""
    dropped = list(extras)
    best = accuracy(dropped)
    untrained = accuracy([SCORER, *extras])
    figures = [f"{untrained:.4f} untrained", f"{best:.4f} with the {SCORER}"]
    for stage in extras:
        others = [other for other in dropped if other != stage]
        figures.append(f"{(score := accuracy(others)):.4f} with the {stage} too")
        if score > best:
            dropped, best = others, score
    if untrained > best or (untrained == best and loses_ties):
        dropped = [SCORER, *extras]
    kept = " and the ".join(s for s in (SCORER, *extras) if s not in dropped) or "untrained linker"
    return dropped, f"Kept the {kept}. The dev accuracy is {', '.join(figures)}."


def right_in_folds(
    scorer: MatchScorer,
    examples: Sequence[Example],
    extra: Sequence[Example],
    untrained: Mapping[str, Links],
    seed: int,
) -> tuple[int, int]:
    """Count the right answers of a cross-validated scorer, and of the untrained linker.

    `extra` are the same mentions in another form, and are only trained on.
    """
    trained = 0
    for fold in range(FOLDS):
        held_out = examples[fold::FOLDS]
        places = {(found.document.id, found.mention.id) for found, _ in held_out}
        if rest := [
            (found, row)
            for found, row in (*examples, *extra)
            if (found.document.id, found.mention.id) not in places
        ]:
            (own := deepcopy(scorer)).fit([found for found, _ in rest], [row for _, row in rest], seed)
            tables = own.log_probabilities([found for found, _ in held_out])
            trained += sum(int(t.argmax()) == row for t, (_, row) in zip(tables, held_out, strict=True))
    return trained, sum(
        untrained[found.document.id][found.mention.id].entity == found.entities[row]
        for found, row in examples
    )
