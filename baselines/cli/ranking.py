"""The table that ends a sweep, and the command that repeats its best job."""

import math
import shlex
from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from baselines.config.overrides import Argument, parse
from baselines.config.sweep import Job, Outcome
from baselines.core.evaluation import Objective, was_trained_on
from baselines.core.run import Folds, Run
from baselines.workflows.evaluate import use_in_training
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold
from baselines.workflows.support.unused_settings import SELECT_BY

OPTIMISTIC = " It won on this data, so its score is optimistic: test it on other data."


def outcome_of(verb: str, arguments: Sequence[Argument], result: Any) -> Outcome:
    """`result` is what the verb's function gave."""
    if verb == "train":
        record = (Folds.find(result) or Run.open(result)).record
        objective = record.get("objective")
        only_ranks = "best_step" in record and not (record["best_step"] and record["dev"])
        note = _if_trained_on(record.get("dev_use", ""))
        return Outcome(objective and Objective(**objective), str(result), [SELECT_BY] * only_ranks, note)
    if verb == "evaluate":
        command = Command("evaluate", arguments)
        name = (metric := command.task.metric).headline(result["scores"])
        objective = Objective(name, result["scores"][name], metric.sign_of(name), result["signature"])
        use = "" if command.config["predictions"] else use_in_training(command, read_gold(command))
        return Outcome(objective, note=_if_trained_on(use))
    return Outcome()


def _if_trained_on(use: str) -> str:
    return use if was_trained_on(use) else ""


def summary(verb: str, jobs: Sequence[Job]) -> str:
    """Jobs are ranked only against those with the same score, signature and note."""
    scored = [job for job in jobs if not math.isnan(job.gain)]
    kinds = list(dict.fromkeys(map(_kind, scored)))
    ranked = sorted(scored, key=lambda job: (kinds.index(_kind(job)), -job.gain))
    rows = [_row(job) for job in (*ranked, *(job for job in jobs if job not in scored))]
    lines = ["", tabulate(rows, "keys", disable_numparse=True)]
    if len(kinds) > 1:
        lines.append("The jobs differ in their scores' names, signatures or notes, so none is the best.")
    elif ranked:
        best = ranked[0]
        left_out = {"run_dir", *best.outcome.only_in_sweep}
        own = [str(a) for a in best.arguments if str(a).partition("=")[0] not in left_out]
        lines += [
            f"Job {best.number} is the best.{OPTIMISTIC * (len(ranked) > 1)} To repeat it:",
            f"  {shlex.join(['baselines', verb, *own])}",
        ]
    return "\n".join(lines)


def _kind(job: Job) -> object:
    objective = job.outcome.objective
    return objective and (objective.name, objective.signature, job.outcome.note)


def _row(job: Job) -> dict[str, object]:
    row: dict[str, object] = {"job": job.number}
    if objective := job.outcome.objective:
        row[objective.name + " (lower is better)" * (objective.sign < 0)] = f"{objective.value:.4f}"
    row |= {override.key: override.value for override in parse(job.chosen)}
    row |= {"run": job.outcome.folder} if job.outcome.folder else {}
    row |= {"note": job.outcome.note} if job.outcome.note else {}
    return row | {"status": "failed" if job.error else "done"}
