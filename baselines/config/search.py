"""`hydra/sweeper=optuna`: Optuna proposes each job's values from the scores of the jobs before.

Hydra's own plugin needs Optuna 2 or an unreleased Hydra, and must be told the direction before any job runs.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser

from baselines.config.overrides import Override
from baselines.core.errors import UserError, require_number, unknown

# Under hydra.sweeper, with the plugin's names. The first trials are drawn at random.
DEFAULTS = {"n_trials": 20, "n_jobs": 1, "sampler.seed": 0, "sampler.n_startup_trials": 10}
PREFIX = "hydra.sweeper."

Trials = Mapping[int, Sequence[str]]  # the overrides of each job, by its number


def search(
    space: Mapping[str, str], settings: Sequence[Override], launch: Callable[[Trials], Sequence[float]]
) -> None:
    """`space` has each key's sweep in Hydra's grammar. `launch` gives the jobs' gains: higher is better."""
    if find_spec("optuna") is None:
        raise UserError("hydra/sweeper=optuna needs an extra. In a clone, run: pip install '.[optuna]'")
    if not space:
        raise UserError("Name the values to search, as in 'trainer.learning_rate=interval(1e-5,1e-4)'.")
    import optuna

    options = _options(settings)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(
        seed=options["sampler.seed"], n_startup_trials=options["sampler.n_startup_trials"]
    )
    study = optuna.create_study(direction="maximize", sampler=sampler)
    while (left := options["n_trials"] - len(study.trials)) > 0:
        trials = [study.ask() for _ in range(min(options["n_jobs"], left))]
        gains = launch({t.number: [f"{key}={_draw(t, key, space[key])}" for key in space] for t in trials})
        for trial, gain in zip(trials, gains, strict=True):
            # Optuna learns nothing from a trial that is marked as failed, and would try its values again.
            study.tell(trial, -math.inf if math.isnan(gain) else gain)


def _options(settings: Sequence[Override]) -> dict[str, int]:
    options = dict(DEFAULTS)
    for setting in settings:
        if (name := setting.key.removeprefix(PREFIX)) not in options:
            raise unknown("key", setting.key, (PREFIX + name for name in options))
        require_number(setting.key, setting.value, 0 if "." in name else 1, 2**32 - 1, whole=True)
        options[name] = setting.value
    return options


def _draw(trial: Any, key: str, sweep: str) -> object:
    parsed = OverridesParser.create().parse_override(f"{key}={sweep}")
    if parsed.is_interval_sweep():
        bounds: Any = parsed.value()
        is_log = "log" in bounds.tags
        if not 0 <= bounds.end - bounds.start < math.inf or (is_log and bounds.start <= 0):
            raise UserError(f"{sweep} must rise between finite bounds, and from above 0 on a log scale.")
        if isinstance(bounds.start, int):
            return trial.suggest_int(key, bounds.start, bounds.end, log=is_log)
        return float(f"{trial.suggest_float(key, bounds.start, bounds.end, log=is_log):.6g}")
    if not (values := list(parsed.sweep_string_iterator())):
        raise UserError(f"{sweep} has no values. Check its bounds.")
    if parsed.is_range_sweep():
        return values[trial.suggest_int(key, 0, len(values) - 1)]
    return trial.suggest_categorical(key, values)
