"""Automatic scores of the items that people voted on: what `evaluate` has kept, or a plain table."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.evaluation import SavedEvaluation
from baselines.core.files.cells import one_spacing
from baselines.core.files.columns import table_rows
from baselines.core.files.matching import ROW_NUMBERS
from baselines.core.reading import read_text
from baselines.core.run import Run
from baselines.detox.metric import Chrf
from baselines.detox.protocol import METRICS
from baselines.detox.scorers.curves import FACTORS, RAW
from baselines.detox.verbs.votes.formats import ABOUT_ITEM, ITEM, REWRITE
from baselines.detox.verbs.votes.pools import MISSING, Item, counted
from baselines.detox.verbs.votes.questions import plain_id
from baselines.detox.verbs.votes.study import Study, differing

ROLES = ABOUT_ITEM | {"item": (*ITEM, "unit", *REWRITE)}
NO_SCORES = {*ROW_NUMBERS, *(name for ranks in ROLES.values() for rank in ranks for name in rank.split())}

log = logging.getLogger(__name__)


class Scored(NamedTuple):
    where: str
    system: str
    id: str
    rewrite: str
    scores: dict[str, float]


@dataclass
class Automatic:
    scores: dict[str, dict[Item, float]] = field(default_factory=lambda: defaultdict(dict))
    raw: dict[str, dict[Item, float]] = field(default_factory=lambda: defaultdict(dict))  # before any curve
    scorers: dict[str, str] = field(default_factory=dict)  # the protocol and the model of each factor


def read_automatic(paths: Sequence[Path], study: Study) -> Automatic:
    found = Automatic()
    for path in paths:
        if path.is_dir() or path.name == "rows.jsonl":
            saved = _find_evaluation(path if path.is_dir() else path.parent)
            _note_scorers(found, saved)
            records = list(_from_evaluation(saved))
        else:
            records = list(_from_table(path))
        for item, record in _matched(path, records, study):
            for name, value in record.scores.items():
                if not name.startswith(RAW) and found.scores[name].setdefault(item, value) != value:
                    raise UserError(
                        f"{record.where}: the item {item} has another {name} already. Keep one. If they are "
                        "of different systems, name those in a column system, here and among the votes."
                    )
                if name in FACTORS:
                    found.raw[name][item] = record.scores.get(RAW + name, value)
    scored = {item for own in found.scores.values() for item in own}
    if missing := [item for item in study.items if item not in scored]:
        log.warning(
            "There are no automatic scores for %s, such as %s.", counted(len(missing), "item"), missing[0]
        )
    return found


def _matched(path: Path, records: Sequence[Scored], study: Study) -> list[tuple[Item, Scored]]:
    """Pair records with the items of the votes, which go by their texts if they have no ids."""
    items, pairs = set(study.items), []
    default = "" if all(record.system for record in records) else _system_of(path, study)
    for record in records:
        system = (record.system or default) if any(study.systems) else ""
        if item := next(
            (i for name in (record.id, record.rewrite) if (i := Item(system, name)) in items), None
        ):
            pairs.append((item, record))
    advice = "Give the scores of the rewrites that people saw, under the same ids. `evaluate` counts from 0."
    if not any(record.scores for _, record in pairs):
        raise UserError(f"{path} has no score for any item of the votes, such as {study.items[0]}. {advice}")
    has_texts = any(record.rewrite and item in study.rewrites for item, record in pairs)
    voted, scored = {item.id for item in items}, {record.id for record in records}
    counts = [{str(n + start) for n in range(len(scored))} for start in (0, 1)]
    if not has_texts and [voted, scored] in (counts, counts[::-1]):
        raise UserError(
            f"{path} and the votes number their items differently, one from 0 and the other from 1. {advice}"
        )
    others, are_most = differing({item: r.rewrite for item, r in pairs if r.rewrite}, study.rewrites)
    if others:
        fault = f"{path} scores another rewrite than the votes show for {counted(len(others), 'item')}"
        if are_most:
            raise UserError(f"{fault}, such as {others[0]}. {advice}")
        log.warning("%s, such as %s. Those scores are left out.", fault, others[0])
    left_out = set(others)
    return [(item, record) for item, record in pairs if item not in left_out]


def _system_of(path: Path, study: Study) -> str:
    if len(study.systems) == 1:
        return next(iter(study.systems))
    named = path.parent if path.name == "rows.jsonl" else path
    named = named.parent.parent if (named.parent.parent / "run.json").is_file() else named
    for system in (named.name.casefold(), named.stem.casefold()):
        if system in study.systems:
            return system
    raise UserError(
        f"The votes are on the systems {some(study.systems)}, and {path} does not say which it scores. "
        "Name it after its system, or give a table with a column system."
    )


def _find_evaluation(folder: Path) -> SavedEvaluation:
    if (folder / "run.json").is_file():
        found = SavedEvaluation.of_run(Run.open(folder))
    else:
        found = [SavedEvaluation.open(folder)] if (folder / "scores.json").is_file() else []
    if not found:
        raise UserError(
            f"{folder} has no scores. Name a folder that `evaluate` wrote with details=, or a table."
        )
    if len(found) > 1:
        folders = some([str(saved.folder) for saved in found], show=str)
        raise UserError(f"{folder} has several evaluations. Name one with scores=: {folders}.")
    if found[0].task != "detox":
        raise UserError(f"{folder} has scores of task={found[0].task}. Name those of task=detox.")
    return found[0]


def _note_scorers(found: Automatic, saved: SavedEvaluation) -> None:
    _, protocol, *parts = saved.signature.split("|")
    for part in (part for part in parts if part.partition(":")[0] in FACTORS):
        factor, scorer = part.partition(":")[0], f"{protocol}|{part}"
        if found.scorers.setdefault(factor, scorer) != scorer:
            raise UserError(
                f"{saved.folder} was scored by {scorer}, and an earlier folder by {found.scorers[factor]}. "
                "Evaluate all systems under one protocol."
            )
    is_calibrated = any(part.startswith("calibration:") for part in parts)
    if is_calibrated and not any(name.startswith(RAW) for row in saved.rows.values() for name in row):
        raise UserError(
            f"{saved.folder} has only calibrated scores, and a curve needs raw ones. Evaluate again."
        )


def _from_evaluation(saved: SavedEvaluation) -> Iterator[Scored]:
    lines = read_text(saved.folder / "predictions.txt").removesuffix("\n").split("\n")
    lines = lines if len(lines) == len(saved.rows) else [""] * len(saved.rows)
    for (id, row), line in zip(saved.rows.items(), lines, strict=True):
        scores = {name: value for name, value in row.items() if name.removeprefix(RAW) in METRICS}
        yield Scored(str(saved.folder), "", plain_id(id), one_spacing(line), scores | Chrf().summarize([row]))


def _from_table(path: Path) -> Iterator[Scored]:
    """Every column with no role is a score, unless it holds text."""
    records, texts = [], set[str]()
    for row in table_rows(path, ROLES, ["item"]):
        system, id, rewrite = (one_spacing(row.text(role)) for role in ("system", "item", "rewrite"))
        records.append(record := Scored(row.where, system.casefold(), plain_id(id), rewrite, {}))
        for name, cell in row.others.items():
            if name in NO_SCORES or cell.strip().casefold() in MISSING:
                continue
            if (value := _number(cell)) is not None:
                record.scores[name] = value
            elif name in METRICS:
                raise UserError(f"{row.where}: {name} is {cell[:40]!r}. Write a number, or leave it empty.")
            else:
                texts.add(name)
    if not any(record.scores.keys() - texts for record in records):
        raise UserError(f"{path} has no column of numbers. Add one for each score, such as sta, sim and fl.")
    if texts:
        log.info("%s: a column that holds text is no score: %s.", path, some(sorted(texts)))
    return (r._replace(scores={n: v for n, v in r.scores.items() if n not in texts}) for r in records)


def _number(cell: str) -> float | None:
    text = cell.strip().replace(",", ".").replace("−", "-")
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
