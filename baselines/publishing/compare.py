"""`compare`: whether one system beats another by more than chance."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from baselines.config.composition import configure_around
from baselines.config.overrides import Argument, named_values
from baselines.core.errors import UserError
from baselines.core.evaluation import TRAINED_ON, SavedEvaluation
from baselines.core.interfaces import Metric
from baselines.core.writing import write_json
from baselines.publishing import resampling
from baselines.publishing.systems import System, read_systems, score_anew
from baselines.workflows.outputs import check_output

Pair = tuple[SavedEvaluation, SavedEvaluation]


def compare(*arguments: Argument, **keywords: object) -> list[dict[str, Any]]:
    """Compare two runs or prediction files on each data set that both were scored on.

    Each of a comparison's `scores` has `first`, `second`, their `difference`, its `interval` and `p`.
    """
    sources, config, settings = configure_around("compare", arguments, keywords)
    with tempfile.TemporaryDirectory() as scratch:
        systems = read_systems(sources, settings, Path(scratch))
        if len(systems) != 2:
            raise UserError(f"Name two different runs or files of predictions, not {len(systems)}.")
        for system in systems:
            check_output(config, also=(named_values(settings) | system.setting).items())
        if not _pairs(systems) and len({system.evaluations[0].task for system in systems}) == 1:
            systems = [score_anew(system, systems, settings, Path(scratch)) for system in systems]
        if not (pairs := _pairs(systems)):
            first, second = (system.evaluations[0].signature for system in systems)
            raise UserError(
                f"Their scores do not compare: one has the signature {first}, and the other {second}. "
                "Name two systems of one task, and the data with dataset= and split=, or with gold=."
            )
        metric = systems[0].metric()
        comparisons = [_comparison(systems, metric, *pair) for pair in pairs]
    if config["output"]:
        write_json(Path(config["output"]), comparisons)
    return comparisons


def _pairs(systems: Sequence[System]) -> list[Pair]:
    """Of a run's scores with one signature, take those under its own settings that are least optimistic."""
    first, second = (
        {e.signature: e for e in sorted(s.evaluations, key=lambda e: (not e.changed, e.note != TRAINED_ON))}
        for s in systems
    )
    return [(first[signature], second[signature]) for signature in sorted(first.keys() & second.keys())]


def _comparison(
    systems: Sequence[System], metric: Metric[Any, Any], first: SavedEvaluation, second: SavedEvaluation
) -> dict[str, Any]:
    differences = resampling.compare(metric, first.rows, second.rows)
    return {
        "task": first.task,
        "data": first.data,
        "signature": first.signature,
        "systems": [system.name for system in systems],
        "notes": [
            "; ".join(filter(None, [saved.note, *(f"{key}={value}" for key, value in saved.changed.items())]))
            for saved in (first, second)
        ],
        "units": len(first.rows),
        "scores": {name: asdict(difference) for name, difference in differences.items()},
        "lower_is_better": [name for name in differences if metric.sign_of(name) < 0],
    }
