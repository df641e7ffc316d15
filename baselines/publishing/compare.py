"""`compare`: whether one system beats another by more than chance."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from baselines.config.composition import configure_around
from baselines.config.overrides import Argument, named_values
from baselines.core.digests import digest
from baselines.core.errors import UserError, some
from baselines.core.evaluation import TRAINED_ON, SavedEvaluation
from baselines.core.interfaces import Metric
from baselines.core.writing import write_json
from baselines.publishing.reports.systems import (
    System,
    on_same_items,
    read_systems,
    recipe_and_seed,
    score_anew,
)
from baselines.workflows.statistics import resampling
from baselines.workflows.support.outputs import check_output

log = logging.getLogger(__name__)

Side = list[System]  # one system, or the seeds of one recipe
Scored = list[SavedEvaluation]  # a side's, on one data set


def compare(*arguments: Argument, **keywords: object) -> list[dict[str, Any]]:
    """Compare two runs, prediction files or folders of seeds on each data set that all were scored on.

    Each of a comparison's `scores` has `first`, `second`, their `difference`, its `interval` and `p`.
    """
    sources, config, settings = configure_around("compare", arguments, keywords)
    with tempfile.TemporaryDirectory() as scratch:
        systems = read_systems(sources, settings, Path(scratch))
        sides = _sides(systems)
        for system in systems:
            check_output(config, also=(named_values(settings) | system.setting).items())
        if not _pairs(sides) and len({system.evaluations[0].task for system in systems}) == 1:
            sides = [
                [new for one in side for new in score_anew(one, systems, settings, Path(scratch))]
                for side in sides
            ]
        scored = iter(on_same_items([one for side in sides for one in side], Path(scratch)))
        sides = [[next(scored) for _ in side] for side in sides]
        if not (pairs := _pairs(sides)):
            first, second, *_ = {one.evaluations[0].signature: None for side in sides for one in side}
            raise UserError(
                f"Their scores do not compare: one has the signature {first}, and the other {second}. "
                "Name two systems of one task, and the data with dataset= and split=, or with gold=."
            )
        metric = sides[0][0].metric()
        comparisons = [_comparison(sides, metric, *pair) for pair in pairs]
    if config["output"]:
        write_json(Path(config["output"]), comparisons)
    return comparisons


def _sides(systems: Sequence[System]) -> list[Side]:
    if len(systems) == 2:
        return [[system] for system in systems]
    sides: dict[str, Side] = {}
    for system in systems:
        sides.setdefault(system.source, []).append(system)
    if len(sides) != 2:
        raise UserError(
            f"Name two different runs or files of predictions, not {len(systems)}. "
            "To compare recipes, name two folders of seeds."
        )
    for source, side in sides.items():
        recipes = [recipe_and_seed(system.run) for system in side if system.run]
        if len({digest(recipe) for recipe, _ in recipes}) > 1:
            raise UserError(
                f"The runs in {source} differ in more than their seed. Give each recipe a folder."
            )
        if len({seed for _, seed in recipes}) < len(recipes):
            raise UserError(f"{source} has two runs with the same seed. Move one of them out.")
        if unfinished := [system.name for system in side if system.run and not system.run.finished]:
            log.warning("Training has not finished in %s.", some(unfinished, show=str))
    return list(sides.values())


def _pairs(sides: Sequence[Side]) -> list[list[Scored]]:
    """Of a run's scores with one signature, take those under its own settings that are least optimistic."""

    def by_signature(system: System) -> dict[str, SavedEvaluation]:
        ordered = sorted(system.evaluations, key=lambda e: (not e.changed, e.note != TRAINED_ON))
        return {saved.signature: saved for saved in ordered}

    kept = [list(map(by_signature, side)) for side in sides]
    shared = set.intersection(*(set(own) for side in kept for own in side))
    return [[[own[signature] for own in side] for side in kept] for signature in sorted(shared)]


def _comparison(
    sides: Sequence[Side], metric: Metric[Any, Any], first: Scored, second: Scored
) -> dict[str, Any]:
    if any(metric.share_scored(saved.signature, saved.scores) < 1 for saved in (*first, *second)):
        raise UserError(
            f"Their kept scores on {first[0].data} count only the items that each answered, so they do not "
            "compare. Name the data with dataset= and split=, or with gold=, to score both on every item."
        )
    if len(first) == len(second) == 1:
        differences = resampling.compare(metric, first[0].rows, second[0].rows)
    else:
        differences = resampling.compare_seeds(metric, [e.rows for e in first], [e.rows for e in second])
    return {
        "task": first[0].task,
        "data": first[0].data,
        "signature": first[0].signature,
        "systems": [side[0].source if len(side) > 1 else side[0].name for side in sides],
        "seeds": [len(first), len(second)],
        "notes": [_notes(first), _notes(second)],
        "units": len(first[0].rows),
        "scores": {name: asdict(difference) for name, difference in differences.items()},
        "lower_is_better": [name for name in differences if metric.sign_of(name) < 0],
    }


def _notes(side: Scored) -> str:
    notes = (text for e in side for text in (e.note, *(f"{key}={value}" for key, value in e.changed.items())))
    return "; ".join(dict.fromkeys(filter(None, notes)))
