"""A competition in the layout of Codabench's version 2 bundles."""

import datetime
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from baselines.core.evaluation import Evaluation
from baselines.core.interfaces import Examples, Task
from baselines.core.writing import write_json, write_text, write_zip
from baselines.reporting.rendering import render

PACKAGE = Path(__file__).parents[1]
VENDORED = {"ner": ["razdel"]}  # pure Python, so that the scoring program installs nothing
COMMAND = "python3 /app/program/score.py /app/input /app/output"
SCRIPT = """import sys
from pathlib import Path

from baselines.reporting.scoring_program import main

main(Path(__file__).parent, *map(Path, sys.argv[1:]))
"""
TIME_LIMIT_SECONDS = 1200


class Phase(NamedTuple):
    name: str
    examples: Examples[Any, Any]
    starter: Mapping[str, Any]  # the predictions of the starting kit
    start: datetime.date | None
    end: datetime.date | None


@dataclass(frozen=True, kw_only=True)
class Competition:
    title: str
    task: Task[Any, Any]
    task_config: Mapping[str, Any]
    protocol: Mapping[str, Any] | None  # the config of the task's metric, if models judge
    phases: Sequence[Phase]
    terms: str | None
    base: Path | None  # a knowledge base for the participants
    docker_image: str
    submissions_per_day: int


def write_bundle(output: Path, competition: Competition) -> None:
    task = competition.task
    with _zipped(output) as folder:
        evaluations = [_write_phase(folder, competition, phase) for phase in competition.phases]
        names = [name for name in evaluations[0].scores if all(name in e.scores for e in evaluations)]
        names = list(dict.fromkeys([task.metric.headline(names), *names]))
        with _zipped(folder / "scoring_program.zip") as program:
            _write_program(program, competition)
        overview = render(
            "overview.md", competition=competition, names=names, signature=task.metric.signature
        )
        write_text(folder / "overview.md", overview)
        write_text(folder / "terms.md", competition.terms or render("terms.md"))
        _write_logo(folder / "logo.png", task.name)
        description = yaml.safe_dump(_description(competition, names), sort_keys=False)
        write_text(folder / "competition.yaml", description)


def _description(competition: Competition, names: Sequence[str]) -> dict[str, Any]:
    tasks, phases, solutions = [], [], []
    for index, phase in enumerate(competition.phases):
        prefix, about = phase.name.lower(), f"The {phase.name.lower()} data"
        common = {"index": index, "name": phase.name, "description": about}
        tasks.append(
            common | {"scoring_program": "scoring_program.zip", "reference_data": f"{prefix}_reference.zip"}
        )
        solutions.append(common | {"path": f"{prefix}_solution.zip", "tasks": [index]})
        phases.append(
            common
            | {"start": str(phase.start), **({"end": str(phase.end)} if phase.end else {})}
            | {"tasks": [index], "starting_kit": f"{prefix}_starting_kit.zip"}
            | {"max_submissions_per_day": competition.submissions_per_day}
            | {"execution_time_limit": TIME_LIMIT_SECONDS}
        )
    columns = [
        {"index": index, "title": name, "key": name, "sorting": "desc", "precision": 4}
        for index, name in enumerate(names)
    ]
    return {
        "version": 2,
        "title": competition.title,
        "description": competition.title,
        "image": "logo.png",
        "terms": "terms.md",
        "docker_image": competition.docker_image,
        "make_programs_available": False,
        "pages": [{"title": "Overview", "file": "overview.md"}],
        "tasks": tasks,
        "solutions": solutions,
        "phases": phases,
        "leaderboards": [{"index": 0, "title": "Results", "key": "results", "columns": columns}],
    }


def _write_phase(folder: Path, competition: Competition, phase: Phase) -> Evaluation:
    """Only the reference data has gold. Gives the scores of the starting kit's submission."""
    task, prefix = competition.task, phase.name.lower()
    inputs: Examples[Any, Any] = Examples(phase.examples.inputs)
    solution = folder / f"{prefix}_solution.zip"
    with _zipped(folder / f"{prefix}_reference.zip") as reference:
        task.write_examples(reference / f"gold.{task.examples_suffix}", phase.examples)
    with _zipped(solution) as submission:
        file = submission / f"submission.{task.formats[0]}"
        task.write_predictions(file, inputs, phase.starter, task.formats[0])
        evaluation = Evaluation(task, phase.examples, task.read_predictions(file, inputs.inputs))
    with _zipped(folder / f"{prefix}_starting_kit.zip") as kit:
        task.write_examples(kit / f"inputs.{task.examples_suffix}", inputs)
        shutil.copy(solution, kit / "submission.zip")
        if competition.base:
            shutil.copy(competition.base, kit / competition.base.name)
        write_text(kit / "README.md", render("kit.md", competition=competition))
    return evaluation


def _write_program(folder: Path, competition: Competition) -> None:
    """Copy our own code, so that the scores are those of `evaluate` by construction."""
    name = competition.task.name
    sources = [
        PACKAGE / "__init__.py",
        *(PACKAGE / "reporting" / f for f in ("__init__.py", "scoring_program.py")),
    ]
    sources += [file for part in ("core", "engine", name) for file in (PACKAGE / part).rglob("*.py")]
    copies = {
        file.relative_to(PACKAGE.parent): file
        for file in sources
        if "models" not in file.relative_to(PACKAGE).parts
    }
    for library in map(distribution, VENDORED.get(name, ())):
        own = (file for file in library.files or () if not {"..", "__pycache__", "tests"} & set(file.parts))
        copies |= {Path(file): Path(file.locate()) for file in own}
    for target, source in copies.items():
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / target)

    protocol = competition.protocol and {**competition.protocol, **competition.task.metric.carry(folder)}
    write_json(folder / "settings.json", {"task": competition.task_config, "protocol": protocol})
    write_text(folder / "score.py", SCRIPT)
    write_text(folder / "metadata.yaml", yaml.safe_dump({"command": COMMAND}))


def _write_logo(path: Path, text: str) -> None:
    """Codabench refuses a bundle that has none."""
    from matplotlib.figure import Figure  # slow to import

    figure = Figure(figsize=(2, 2), facecolor="#1f5fa8")
    figure.text(0.5, 0.5, text, color="white", size=28, ha="center", va="center")
    figure.savefig(path)


@contextmanager
def _zipped(path: Path) -> Iterator[Path]:
    """Yield a folder, which becomes a zip."""
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)
        write_zip(path, Path(scratch))
