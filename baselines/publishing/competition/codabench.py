"""A competition in the layout of Codabench's version 2 bundles."""

import datetime
import logging
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from typing import IO, Any, NamedTuple

import yaml

from baselines.config.nodes import leaves
from baselines.config.sources import FIELDS
from baselines.core.digests import file_digest
from baselines.core.errors import UserError
from baselines.core.evaluation import Evaluation
from baselines.core.interfaces import Examples
from baselines.core.reading import read_text
from baselines.core.writing import write_json, write_text, write_zip
from baselines.publishing.competition import intake, scoring_program
from baselines.publishing.rendering import render
from baselines.workflows.support.bundles import MANIFEST, NOT_A_BUNDLE, read_manifest
from baselines.workflows.support.command import Command

PLAIN_IMAGE = "python:3.11-slim"
COMMAND = "python3 /app/program/score.py /app/input /app/output"
SCRIPT = """import sys
from pathlib import Path

from baselines.publishing.competition.scoring_program import main

main(Path(__file__).parent, *map(Path, sys.argv[1:]))
"""
TIME_LIMIT_SECONDS = 600  # the default queue allows no more
OPEN_PHASE_DAYS = 365
SUBMISSION_RULE = "Force_Last"  # as `leaderboard` counts them. By default, an entry's owner must add it.

log = logging.getLogger(__name__)


class Phase(NamedTuple):
    name: str
    examples: Examples[Any, Any]
    starter: Mapping[str, Any]  # the predictions of the starting kit
    start: datetime.date | None
    end: datetime.date | None  # the day on which the next phase starts, or the competition is over


class Competition:
    def __init__(self, command: Command) -> None:
        self._command, self._config, self.task = command, (config := command.config), command.task
        self.task.require_fit_for_bundle()
        if not (self.task.metric.needs_gold or config["docker_image"]):
            raise UserError(
                "Scores by models need torch: name an image that has shared-task-baselines installed with "
                "docker_image=, or choose scores that need no model."
            )
        for key, resource in command.resources.items():
            if resource.is_needed and not config.get(key):
                message = "The starting kit has no %s. Name a file with %s=, or hand one out yourself."
                log.warning(message, resource.title, key)
        data = (config["dataset"] or {}).get("name", "our data")
        self.title = str(config["title"] or f"{self.task.name} on {data}")
        self._terms = read_text(config.source("terms")) if config["terms"] else render("terms.md")

    def write(self, output: Path, phases: Sequence[Phase], manifest: Mapping[str, object]) -> None:
        metric = self.task.metric
        with _zipped(output) as folder:
            scores = [self._write_phase(folder, phase).scores for phase in phases]
            names = [name for name in scores[0] if all(name in own for own in scores)]
            names = list(dict.fromkeys([metric.headline(names), *metric.overview(names)]))
            with _zipped(folder / "scoring_program.zip") as program:
                _write_program(program, self._command)
            signatures = list(dict.fromkeys(metric.signature_of(phase.examples) for phase in phases))
            page = render("overview.md", competition=self, phases=phases, names=names, signatures=signatures)
            write_text(folder / "overview.md", page)
            write_text(folder / "terms.md", self._terms)
            _write_logo(folder / "logo.png", self.task.name)
            description = yaml.safe_dump(self._description(phases, names), sort_keys=False)
            write_text(folder / "competition.yaml", description)
            write_json(folder / MANIFEST, manifest)
            _make_way(output, folder)

    def limits(self, phase: Phase) -> dict[str, int]:
        """Codabench's own total is 100, which would end a long phase early for whoever submits each day."""
        daily, total = self._config["submissions_per_day"], self._config["submissions_per_phase"]
        days = (phase.end - phase.start).days if phase.start and phase.end else OPEN_PHASE_DAYS
        return {"max_submissions_per_day": daily, "max_submissions": total or daily * days}

    def _write_phase(self, folder: Path, phase: Phase) -> Evaluation:
        """Only the reference data has gold. Gives the scores of the starting kit's submission."""
        task, prefix = self.task, phase.name.lower()
        inputs, solution = Examples[Any, Any](phase.examples.inputs), folder / f"{prefix}_solution.zip"
        with _zipped(folder / f"{prefix}_reference.zip") as reference:
            task.write_examples(reference / f"gold.{task.examples_suffix}", phase.examples)
            if any((about := {"variant": phase.examples.variant, "rules": phase.examples.rules}).values()):
                write_json(reference / scoring_program.ABOUT_GOLD, about)
        with _zipped(solution) as submission:
            file = submission / f"submission.{task.formats[0]}"
            task.write_predictions(file, inputs, phase.starter, task.formats[0])
            evaluation = Evaluation(task, phase.examples, task.read_predictions(file, inputs.inputs))
        with _zipped(folder / f"{prefix}_starting_kit.zip") as kit:
            task.write_examples(kit / f"inputs.{task.examples_suffix}", inputs)
            shutil.copy(solution, kit / "submission.zip")
            self._finish_kit(kit)
        return evaluation

    def _finish_kit(self, kit: Path) -> None:
        """Resources go in as they are, so the README has the settings that the organiser read them with."""
        config, resources = self._config, []
        for key, resource in ((k, own) for k, own in self._command.resources.items() if config.get(k)):
            shutil.copy(file := config.source(key), kit / file.name)
            options = leaves({f"{name}.{key}": (config[name] or {}).get(key) for name in FIELDS})
            resources.append((file.name, resource.title, [f"{k}={value}" for k, value in options if value]))
        write_text(kit / "README.md", render("kit.md", competition=self, resources=resources))

    def _description(self, phases: Sequence[Phase], names: Sequence[str]) -> dict[str, Any]:
        tasks, periods, solutions = [], [], []
        for index, phase in enumerate(phases):
            prefix = phase.name.lower()
            common = {"index": index, "name": phase.name, "description": f"The {prefix} data"}
            files = {"scoring_program": "scoring_program.zip", "reference_data": f"{prefix}_reference.zip"}
            tasks.append(common | files)
            solutions.append(common | {"path": f"{prefix}_solution.zip", "tasks": [index]})
            periods.append(
                common
                | _period(phase, is_last=phase is phases[-1])
                | {"tasks": [index], "starting_kit": f"{prefix}_starting_kit.zip"}
                | self.limits(phase)
                | {"execution_time_limit": TIME_LIMIT_SECONDS}
            )
        sortings = {name: "desc" if self.task.metric.sign_of(name) > 0 else "asc" for name in names}
        columns = [
            {"index": index, "title": name, "key": name, "sorting": sortings[name], "precision": 4}
            for index, name in enumerate(names)
        ]
        board = {"index": 0, "title": "Results", "key": "results", "submission_rule": SUBMISSION_RULE}
        return {
            "version": 2,
            "title": self.title,
            "description": self.title,
            "image": "logo.png",
            "terms": "terms.md",
            "docker_image": self._config["docker_image"] or PLAIN_IMAGE,
            "make_programs_available": False,
            "pages": [{"title": "Overview", "file": "overview.md"}],
            "tasks": tasks,
            "solutions": solutions,
            "phases": periods,
            "leaderboards": [board | {"columns": columns}],
        }


def _make_way(output: Path, folder: Path) -> None:
    """Before `folder` replaces a bundle: that one's submissions can be ranked only by its own kits."""
    try:
        with zipfile.ZipFile(output) as bundle:
            kits = [name for name in bundle.namelist() if name.endswith("_starting_kit.zip")]
            earlier, manifest = {name: _inputs_in(bundle.open(name)) for name in kits}, read_manifest(bundle)
    except NOT_A_BUNDLE:
        return
    if all((folder / name).exists() and _inputs_in(folder / name) == own for name, own in earlier.items()):
        return
    if not manifest["format_version"]:
        raise UserError(
            f"{output} is from an earlier release, and its ids would change, so its submissions would be "
            f"refused. To rank them by corrected labels, run `baselines leaderboard` with bundle={output} "
            "and gold=. For a new competition, choose another output=."
        )
    shutil.copy(output, kept := output.with_stem(f"{output.stem}-{file_digest(output)[:8]}"))
    log.warning("The earlier bundle had other inputs. It is kept as %s: rank its submissions by that.", kept)


def _inputs_in(kit: Path | IO[bytes]) -> list[bytes]:
    with zipfile.ZipFile(kit) as archive:
        return [archive.read(name) for name in archive.namelist() if name.startswith("inputs.")]


def _period(phase: Phase, *, is_last: bool) -> dict[str, str]:
    """Codabench refuses a phase that starts at the moment when the one before it ends.

    The times are strings, since it would drop the time of day from a YAML timestamp.
    """
    if not phase.end:
        return {"start": str(phase.start)}
    end = str(phase.end) if is_last else f"{phase.end - datetime.timedelta(days=1)} 23:59:00"
    return {"start": str(phase.start), "end": end}


def _write_program(folder: Path, command: Command) -> None:
    """Copy our own code, so that the scores are those of `evaluate` by construction."""
    task, modules = command.task, {"baselines.core", "baselines.corpora", "baselines.engine"}
    for top, *rest in (
        kind.__module__.split(".") for kind in (*type(task).__mro__, *type(task.metric).__mro__)
    ):
        if top not in sys.stdlib_module_names:
            modules.add(f"{top}.{rest[0]}" if top == "baselines" else top)
    program = Path(scoring_program.__file__)
    files = [program, Path(intake.__file__), *(package / "__init__.py" for package in program.parents[:3])]
    copies = {file.relative_to(program.parents[3]): file for file in files}
    for name in modules:
        origin = Path(str(import_module(name).__file__))
        is_package = origin.name == "__init__.py"
        for file in origin.parent.rglob("*.py") if is_package else [origin]:
            copies[file.relative_to(origin.parents[name.count(".") + is_package])] = file
    for library in map(distribution, command.config.spec.scoring_packages):  # so that it installs nothing
        own = (file for file in library.files or () if not {"..", "__pycache__", "tests"} & set(file.parts))
        copies |= {Path(file): Path(file.locate()) for file in own}
    for target, source in copies.items():
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / target)

    judges = None if task.metric.needs_gold else command.metric_node
    metric = judges and {**judges, **task.metric.copy_models(folder)}
    write_json(folder / "settings.json", {"task": command.config["task"], "metric": metric})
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
