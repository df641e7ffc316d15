"""A competition in the layout of Codabench's version 2 bundles."""

import datetime
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from baselines.core.evaluation import Evaluation
from baselines.core.interfaces import Examples, Task
from baselines.core.writing import write_json, write_text, write_zip
from baselines.publishing.competition.scoring_program import ABOUT_GOLD
from baselines.publishing.rendering import render

PACKAGE = Path(__file__).parents[2]
PROGRAM_FILES = (
    "__init__.py",
    "publishing/__init__.py",
    "publishing/competition/__init__.py",
    "publishing/competition/scoring_program.py",
)
COMMAND = "python3 /app/program/score.py /app/input /app/output"
SCRIPT = """import sys
from pathlib import Path

from baselines.publishing.competition.scoring_program import main

main(Path(__file__).parent, *map(Path, sys.argv[1:]))
"""
TIME_LIMIT_SECONDS = 600  # the default queue allows no more


class Phase(NamedTuple):
    name: str
    examples: Examples[Any, Any]
    starter: Mapping[str, Any]  # the predictions of the starting kit
    start: datetime.date | None
    end: datetime.date | None  # the day on which the next phase starts, or the competition is over


@dataclass(frozen=True, kw_only=True)
class Competition:
    title: str
    task: Task[Any, Any]
    task_config: Mapping[str, Any]
    metric_config: Mapping[str, Any] | None  # if models judge
    packages: Sequence[str]  # that the scoring program carries, so that it installs nothing
    phases: Sequence[Phase]
    terms: str | None
    resources: Mapping[str, Path]  # files for the participants, by title
    docker_image: str
    submissions_per_day: int


def write_bundle(output: Path, competition: Competition) -> None:
    task = competition.task
    with _zipped(output) as folder:
        evaluations = [_write_phase(folder, competition, phase) for phase in competition.phases]
        names = [name for name in evaluations[0].scores if all(name in e.scores for e in evaluations)]
        names = list(dict.fromkeys([task.metric.headline(names), *task.metric.overview(names)]))
        with _zipped(folder / "scoring_program.zip") as program:
            _write_program(program, competition)
        signatures = dict.fromkeys(task.metric.signature_of(phase.examples) for phase in competition.phases)
        page = render("overview.md", competition=competition, names=names, signatures=list(signatures))
        write_text(folder / "overview.md", page)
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
            | _period(phase, is_last=phase is competition.phases[-1])
            | {"tasks": [index], "starting_kit": f"{prefix}_starting_kit.zip"}
            | {"max_submissions_per_day": competition.submissions_per_day}
            | {"execution_time_limit": TIME_LIMIT_SECONDS}
        )
    columns = [
        {
            "index": index,
            "title": name,
            "key": name,
            "sorting": "desc" if competition.task.metric.sign_of(name) > 0 else "asc",
            "precision": 4,
        }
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


def _period(phase: Phase, *, is_last: bool) -> dict[str, str]:
    """Codabench refuses a phase that starts at the moment when the one before it ends.

    The times are strings, since it would drop the time of day from a YAML timestamp.
    """
    if not phase.end:
        return {"start": str(phase.start)}
    end = str(phase.end) if is_last else f"{phase.end - datetime.timedelta(days=1)} 23:59:00"
    return {"start": str(phase.start), "end": end}


def _write_phase(folder: Path, competition: Competition, phase: Phase) -> Evaluation:
    """Only the reference data has gold. Gives the scores of the starting kit's submission."""
    task, prefix = competition.task, phase.name.lower()
    inputs: Examples[Any, Any] = Examples(phase.examples.inputs)
    solution = folder / f"{prefix}_solution.zip"
    with _zipped(folder / f"{prefix}_reference.zip") as reference:
        task.write_examples(reference / f"gold.{task.examples_suffix}", phase.examples)
        if any((about := {"variant": phase.examples.variant, "rules": phase.examples.rules}).values()):
            write_json(reference / ABOUT_GOLD, about)
    with _zipped(solution) as submission:
        file = submission / f"submission.{task.formats[0]}"
        task.write_predictions(file, inputs, phase.starter, task.formats[0])
        evaluation = Evaluation(task, phase.examples, task.read_predictions(file, inputs.inputs))
    with _zipped(folder / f"{prefix}_starting_kit.zip") as kit:
        task.write_examples(kit / f"inputs.{task.examples_suffix}", inputs)
        shutil.copy(solution, kit / "submission.zip")
        for file in competition.resources.values():
            shutil.copy(file, kit / file.name)
        write_text(kit / "README.md", render("kit.md", competition=competition))
    return evaluation


def _write_program(folder: Path, competition: Competition) -> None:
    """Copy our own code, so that the scores are those of `evaluate` by construction."""
    task = competition.task
    modules = {"baselines.core", "baselines.corpora", "baselines.engine"}
    for kind in (*type(task).__mro__, *type(task.metric).__mro__):
        top, *rest = kind.__module__.split(".")
        modules |= (
            set() if top in sys.stdlib_module_names else {f"{top}.{rest[0]}" if top == "baselines" else top}
        )
    copies = {Path("baselines", file): PACKAGE / file for file in PROGRAM_FILES}
    for name in modules:
        origin = Path(str(import_module(name).__file__))
        is_package = origin.name == "__init__.py"
        for file in origin.parent.rglob("*.py") if is_package else [origin]:
            copies[file.relative_to(origin.parents[name.count(".") + is_package])] = file
    for library in map(distribution, competition.packages):
        own = (file for file in library.files or () if not {"..", "__pycache__", "tests"} & set(file.parts))
        copies |= {Path(file): Path(file.locate()) for file in own}
    for target, source in copies.items():
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / target)

    metric = competition.metric_config and {**competition.metric_config, **task.metric.copy_models(folder)}
    write_json(folder / "settings.json", {"task": competition.task_config, "metric": metric})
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
