"""Time `leaderboard` on 30 generated teams, against only reading and scoring the 25 good files.

A team gives the gold answer to a share of the inputs, and the task's trivial baseline answers the others.
The settings after the script's name choose the data, as in `task=wsi dataset=bts-rnc split=train`.
With none, it is 400 NER documents. It fails if the command takes over twice as long as reading and scoring.
"""

import logging
import os
import random
import sys
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from baselines import workflows
from baselines.core.records import read_jsonl
from baselines.core.writing import write_jsonl
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold
from baselines.workflows.support.inference import predictor

GOOD_TEAMS = 25
MAX_RATIO = 2
SAMPLE = Path(__file__).parents[1] / "baselines/ner/sample/train.jsonl"


def write_gold(path: Path) -> list[str]:
    """Write the NER sample five times over, with distinct texts. Give the settings that name it."""
    documents = [document for _, document in read_jsonl(SAMPLE)] * 5
    write_jsonl(path, (d | {"id": f"d{n}", "text": f"{d['text']} {n}"} for n, d in enumerate(documents)))
    return ["task=ner", f"gold={path}"]


def write_teams(folder: Path, settings: Sequence[str], skills: Sequence[float]) -> list[Path]:
    """Write a file for each skill. Every third one is zipped."""
    trivial = Command("evaluate", settings).config.spec.trivial_baseline
    command = Command("evaluate", [*settings, f"baseline={trivial}"])
    task, examples = command.task, read_gold(command).examples
    weak, draw, files = predictor(command, examples.inputs)(examples.inputs), random.Random(0).random, []
    for number, skill in enumerate(skills):
        answers = weak | {id: gold for id, gold in examples.gold.items() if draw() < skill}
        files.append(folder / f"team{number}.{task.formats[0]}{'.zip' * (number % 3 == 2)}")
        task.write_predictions(files[-1], type(examples)(examples.inputs), answers, task.formats[0])
    return files


def write_broken(folder: Path, good: Path) -> None:
    lines = good.read_bytes().splitlines(keepends=True)
    broken = {"empty": b"", "short": b"".join(lines[:-7]), "binary": b"\xff\xfe\x00", "prose": b"Hello!\n"}
    for name, content in broken.items():
        (folder / f"{name}{good.suffix}").write_bytes(content)
    (folder / "unzippable.zip").write_bytes(b"PK, but no more")


def write_thirty(folder: Path, settings: Sequence[str]) -> list[Path]:
    """Write the good files, which are given, and five broken ones."""
    files = write_teams(folder, settings, [0.5 + 0.018 * n for n in range(GOOD_TEAMS)])
    write_broken(folder, files[0])
    return files


def processor_time() -> float:
    """Count the worker's too."""
    return sum(os.times()[:4])


def race(folder: Path, settings: Sequence[str]) -> float:
    """Give the processor time of the command, as a multiple of that of reading and scoring alone."""
    files = write_thirty(folder / "teams", settings)
    start, command = processor_time(), Command("evaluate", settings)
    examples: Any = read_gold(command).examples
    for file in files:
        rows = command.task.metric.statistics(examples, command.task.read_predictions(file, examples.inputs))
        command.task.metric.summarize(rows.values())
    middle = processor_time()
    board = workflows.leaderboard(folder / "teams", *settings, private_fraction=0.5, output=folder / "b.html")
    ours, plain = processor_time() - middle, middle - start
    for part, ranking in board.rankings.items():
        teams, groups = len(ranking.standings), ranking.standings[-1].group
        print(f"{part}: {ranking.units} units, {teams} teams in {groups} groups")
    print(f"leaderboard {ours:.1f} s, reading and scoring {plain:.1f} s: {ours / plain:.2f} times as long")
    return ours / plain


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for module in ("scipy.sparse", "scipy.special"):  # an import is paid once, whatever the size
        import_module(module)
    with tempfile.TemporaryDirectory() as scratch:
        ratio = race(Path(scratch), sys.argv[1:] or write_gold(Path(scratch, "gold.jsonl")))
    if ratio > MAX_RATIO:
        sys.exit(f"That is over {MAX_RATIO} times as long.")
