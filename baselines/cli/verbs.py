"""What each verb calls, and what it prints."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from baselines import workflows
from baselines.config import catalog
from baselines.config.overrides import Argument, named_values, parse
from baselines.core.downloads.sources import cache_folder, data_folder
from baselines.core.errors import UserError
from baselines.core.evaluation import was_trained_on
from baselines.core.launch import is_main_process
from baselines.core.run import Folds, Run
from baselines.workflows.statistics.resampling import FEW_UNITS
from baselines.workflows.support.pipes import STANDARD_OUTPUT

INTERVAL = "{:+.4f} to {:+.4f}"


def run(verb: str, arguments: Sequence[Argument]) -> Any:
    """Call the verb's function of the Python API. Print what it gives, if anything, and pass that on."""
    result = getattr(workflows, verb)(*arguments, **({"show": print} if verb == "predict" else {}))
    if verb == "evaluate" and writes_to_stdout(arguments):
        return result  # the scores have gone there as JSON
    if verb in PRINTERS:
        PRINTERS[verb](result)
    elif owner := catalog.verb_owners(catalog.specs()).get(verb):
        catalog.resolve(owner.verbs[verb].printer)(result)
    return result


def writes_to_stdout(arguments: Sequence[Argument]) -> bool:
    return str(named_values(parse(arguments)).get("output")) in STANDARD_OUTPUT


def _train(folder: Path) -> None:
    if not is_main_process():
        return
    if folds := Folds.find(folder):
        _folds(folds)
        return
    record = Run.open(folder).record
    print(f"Run folder: {folder}")
    if record.get("track"):
        print(f"Track: {record['track']}")
    if record["best_step"]:
        print(f"Kept the model of step {record['best_step']}.")
    if was_trained_on(use := record.get("dev_use", "")):
        print(f"The dev scores are optimistic: {use}.")
    for key, prefix in (("dev", "dev "), ("cross_validated", "cross-validated ")):
        if report := record.get(key):
            names = (key == "dev" and record.get("overview")) or report["scores"]
            _print_scores(report | {"scores": {name: report["scores"][name] for name in names}}, prefix)


def _folds(folds: Folds) -> None:
    record = folds.record
    name, value = record["objective"]["name"], record["objective"]["value"]
    low, high = record["intervals"][name]
    print(f"Folder of {record['count']} folds: {folds.folder}")
    print(f"Their predictions and all their scores: {folds.pooled}")
    print(f"out-of-fold {name}  {value:.4f}  (95% interval {low:.4f} to {high:.4f})")
    print(f"signature: {record['pooled']['signature']}")


def _fetch(ready: Sequence[str]) -> None:
    from huggingface_hub.constants import HF_HOME

    print("\n".join(f"Ready: {name}" for name in ready) or "There is nothing to download.")
    print("A machine with no network needs to see these folders, and HF_HUB_OFFLINE=1:")
    places = {"HF_HOME": HF_HOME, "BASELINES_DATA": data_folder(), "encoded corpora": cache_folder("corpora")}
    for name, folder in places.items():
        if os.path.exists(str(folder)):
            print(f"  {folder} ({name})")


def _trim(sizes: Mapping[str, tuple[int, int]]) -> None:
    for name, (before, after) in sizes.items():
        print(f"Kept {after:,} of {before:,} {name} ({after / before:.1%}).")


def _validate(problems: Sequence[object]) -> None:
    if problems:
        found = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
        raise UserError("\n".join([f"The submission has {found}.", *map(str, problems)]))
    print("The submission is valid.")


def _compare(comparisons: Sequence[Mapping[str, Any]]) -> None:
    for number, comparison in enumerate(comparisons):
        print("\n" * bool(number) + f"{comparison['data']}: {comparison['units']} units")
        sides = zip("AB", comparison["systems"], comparison["seeds"], comparison["notes"], strict=True)
        for letter, name, seeds, note in sides:
            mean = f", the mean of {seeds} seeds" * (seeds > 1)
            print(f"{letter} is {name}{mean}{f' ({note})' if note else ''}")
        rows = [
            (name, s["first"], s["second"], s["difference"], INTERVAL.format(*s["interval"]), s["p"])
            for name, s in comparison["scores"].items()
        ]
        digits = ("", ".4f", ".4f", "+.4f", "", ".4f")
        print(tabulate(rows, ["", "A", "B", "B - A", "95% interval", "p"], floatfmt=digits))
        if lower := comparison["lower_is_better"]:
            print(f"Lower is better for {', '.join(lower)}.")
        print(f"signature: {comparison['signature']}")
        if swept := [letter for letter, seeds in zip("AB", comparison["seeds"], strict=True) if seeds > 1]:
            print(f"The interval and p cover the choice of data, and the seeds of {' and '.join(swept)}.")
        elif (units := comparison["units"]) < FEW_UNITS:
            least = f", and no difference can have a p much under {2 / 2**units:.2g}" * (units < 8)
            print(f"With so few units, the interval is too narrow{least}.")


def _reproduce(outcomes: Sequence[Any]) -> None:
    columns = ("system", "data", "seed", "score", "value", "recorded", "tolerance", "status")
    print(tabulate([[getattr(o, name) for name in columns] for o in outcomes], columns, floatfmt=".4f"))
    for system, remark in dict.fromkeys((o.system, o.remark) for o in outcomes if o.remark):
        print(f"{system}: {remark}")
    if not all(outcome.ok for outcome in outcomes):
        sys.exit(1)


def _print_scores(report: Mapping[str, Any], prefix: str = "") -> None:
    if is_main_process():
        width = max(map(len, report["scores"]))
        for name, score in report["scores"].items():
            print(f"{prefix}{name:<{width}}  {score if isinstance(score, int) else f'{score:.4f}'}")
        print(f"signature: {report['signature']}")


PRINTERS: dict[str, Callable[..., None]] = {
    "train": _train,
    "evaluate": _print_scores,
    "fetch": _fetch,
    "trim": _trim,
    "validate": _validate,
    "compare": _compare,
    "reproduce": _reproduce,
    "inspect": print,
    "leaderboard": print,
}
