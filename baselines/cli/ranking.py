"""The table that ends a sweep, and the command that repeats its best job."""

import math
import shlex
from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from baselines.config.composition import SEARCH_PATH
from baselines.config.overrides import Argument, parse
from baselines.config.sweep import Job, Outcome
from baselines.core.evaluation import Objective
from baselines.core.run import Folds, Run
from baselines.workflows.support.command import Command
from baselines.workflows.support.unused_settings import SELECT_BY


def outcome_of(verb: str, arguments: Sequence[Argument], result: Any) -> Outcome:
    """`result` is what the verb's function gave."""
    if verb == "train":
        record = (Folds.find(result) or Run.open(result)).record
        objective = record.get("objective")
        only_ranks = "best_step" in record and not (record["best_step"] and record["dev"])
        return Outcome(objective and Objective(**objective), str(result), [SELECT_BY] * only_ranks)
    if verb == "evaluate":
        search_path = [override for override in parse(arguments) if override.key == SEARCH_PATH]
        metric = Command("evaluate", search_path, {"task": result["task"]}).task.metric
        name = metric.headline(result["scores"])
        return Outcome(Objective(name, result["scores"][name], metric.sign_of(name), result["signature"]))
    return Outcome()


def summary(verb: str, jobs: Sequence[Job]) -> str:
    """Jobs are ranked only against those with the same score and signature."""
    scored = [job for job in jobs if not math.isnan(job.gain)]
    kinds = list(dict.fromkeys(map(_kind, scored)))
    ranked = sorted(scored, key=lambda job: (kinds.index(_kind(job)), -job.gain))
    rows = [_row(job) for job in (*ranked, *(job for job in jobs if job not in scored))]
    lines = ["", tabulate(rows, "keys", disable_numparse=True)]
    if len(kinds) > 1:
        lines.append("The jobs differ in their scores' names or signatures, so none is the best.")
    elif ranked:
        best = ranked[0]
        left_out = {"run_dir", *best.outcome.only_in_sweep}
        own = [str(a) for a in best.arguments if str(a).partition("=")[0] not in left_out]
        lines += [
            f"Job {best.number} is the best. To repeat it:",
            f"  {shlex.join(['baselines', verb, *own])}",
        ]
    return "\n".join(lines)


def _kind(job: Job) -> object:
    objective = job.outcome.objective
    return objective and (objective.name, objective.signature)


def _row(job: Job) -> dict[str, object]:
    row: dict[str, object] = {"job": job.number}
    if objective := job.outcome.objective:
        row[objective.name + " (lower is better)" * (objective.sign < 0)] = f"{objective.value:.4f}"
    row |= {override.key: override.value for override in parse(job.chosen)}
    row |= {"run": job.outcome.folder} if job.outcome.folder else {}
    return row | {"status": "failed" if job.error else "done"}
