"""What a run has learned from, itself or through earlier runs, in a form that outlives their paths."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from baselines.config import hub
from baselines.config.config import Config
from baselines.config.nodes import Node, stored_config
from baselines.core.interfaces import Baseline
from baselines.core.reading import is_named_source
from baselines.core.run import Run
from baselines.workflows.support.parts import Part


def lineage(config: Config, baseline: Baseline[Any, Any], train: Part, earlier: Sequence[Run]) -> Node:
    """Give those keys of `run.json`. A teacher's pretrained models are its own: a student holds none."""
    teachers = [run for run in earlier if config["teacher"] and run.folder == Path(config["teacher"])]
    holders = [run for run in earlier if run not in teachers]
    inherited = {name: own for run in holders for name, own in run.record.get("model_revisions", {}).items()}
    gold = map(_gold, train.wholes if baseline.learns_from_gold else ())
    return {
        "learned_from": _after("learned_from", earlier, gold),
        "teachers": _after("teachers", earlier, (_teacher(run, config["unlabelled"]) for run in teachers)),
        "built_on": [run.record["id"] for run in earlier],
        "model_revisions": inherited | baseline.revisions,
    }


def _after(key: str, earlier: Sequence[Run], own: Iterable[Node]) -> list[Node]:
    entries = [*(entry for run in earlier for entry in run.record.get(key, [])), *own]
    return list({str(entry): entry for entry in entries}.values())


def _gold(part: Part) -> Node:
    return {
        "dataset": part.dataset and part.dataset.name,
        "split": part.split,
        "licence": part.dataset and part.dataset.licence,
        "digest": part.examples.unordered_digest(),
    }


def _teacher(run: Run, texts: str) -> Node:
    return {
        "baseline": stored_config(run)["baseline"]["_target_"],
        "models": hub.models_among(run.record.get("model_revisions", {})),
        "texts": texts if is_named_source(texts) else None,
    }
