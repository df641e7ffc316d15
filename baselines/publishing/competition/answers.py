"""Reading and scoring one submission. All of this runs in a `Worker`."""

import logging
import os
import pickle
import re
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from baselines.config.sources import options_of
from baselines.core.errors import UserError
from baselines.core.files import parquet, uploads
from baselines.core.files.source import Source
from baselines.core.files.uploads import Upload
from baselines.core.ids import Problems
from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.core.reading import CLUTTER, file_to_read, unpacked_size
from baselines.publishing.competition.contest import WHOLE, Contest, Form
from baselines.publishing.competition.submissions import PUBLIC
from baselines.publishing.competition.teams import PAPERWORK
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import Part
from baselines.workflows.support.submissions import mismatches, read_predictions, require_no_gold_copy

MAX_FILES, MAX_NESTED_ARCHIVES = 100_000, 3
MAX_TERMS, TERMS_PER_LABEL = 10_000, 10  # resampling takes memory for each term, outside the worker
MAX_GROWTH, SPARE_BYTES = 10, 100_000  # of answers that models judge, against their inputs
OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tgz|tar(\.\w+)?)$", re.IGNORECASE)
README = re.compile(r"(readme|licen[cs]e)[._-]", re.IGNORECASE)

Answers = dict[str, Mapping[str, Any]]  # the predictions for each part that a submission answers


class Reading(NamedTuple):
    rows: dict[str, Rows]  # by part
    answers: Answers  # in place of the rows, if models are to judge them
    doubts: list[str]
    signature: str  # a metric may settle it as it scores


class Reader:
    def __init__(self, command: Command, contest: Contest) -> None:
        self._command, self._contest, self._task, config = command, contest, command.task, command.config
        self._options, self._megabytes = options_of(config, "submissions"), config["max_megabytes"]
        if "encoding.submissions" not in config.named:
            # The gold's encoding would garble the teams' files with no error. Codabench reads UTF-8 too.
            self._options["encoding"] = "utf-8"
        golds = (gold for examples in contest.parts.values() for gold in examples.gold.values())
        labels = {label for gold in golds for label in self._task.labels_in(gold)}
        self._max_terms = MAX_TERMS + TERMS_PER_LABEL * len(labels)

    def is_one(self, folder: Path) -> bool:
        """Tell a folder of predictions from one of several submissions: it answers some of the inputs."""
        logging.disable(logging.WARNING)  # the reader would warn of each file that it leaves out
        try:
            self._require_small(folder / file.name for file in uploads.in_folder(folder) if file.open)
            self._answers(folder, form := self._contest.forms[0])
        except Problems as problems:
            faulty = {problem.id for problem in problems.all}
            return "" not in faulty and any(record.id not in faulty for record in form.inputs)
        except Exception:  # each of its files will get a message of its own
            return False
        finally:
            logging.disable(logging.NOTSET)
        return True

    def read(self, path: Path, part: str | None, yielded: Collection[str]) -> Reading:
        """`yielded` has the parts for which the team sent other files. Zips unpack beside its folder."""
        found = self._predictions_in(path, path.parents[1], MAX_NESTED_ARCHIVES)
        try:
            answers = {name: own for name, own in self._by_part(found, part).items() if name not in yielded}
        except UserError as error:
            raise UserError(str(error).replace(str(found), str(path))) from None
        metric, parts = self._task.metric, self._contest.parts
        if not metric.needs_gold:
            for name, own in answers.items():
                _require_short(own, parts[name].inputs)
            return Reading({}, answers, self._doubts(answers), "")
        rows = {name: metric.statistics(parts[name], own) for name, own in answers.items()}
        if isinstance(metric, SummedMetric):
            terms = {key for own in rows.values() for row in own.values() for key in metric.terms(row)}
            if len(terms) > self._max_terms:
                raise UserError("It has too many different labels to score. Use those of the task.")
        return Reading(rows, {}, self._doubts(answers), metric.signature)

    def _require_within_limit(self, size: int, files: int = 1) -> None:
        if size > self._megabytes * 1e6:
            raise UserError(
                f"It holds at least {size / 1e6:,.1f} MB, over the limit of {self._megabytes:,} MB. "
                "Send only the predictions."
            )
        if files > MAX_FILES:
            raise UserError(f"It holds over the limit of {MAX_FILES:,} files. Send only the predictions.")

    def _require_small(self, files: Iterable[Path]) -> None:
        size, limit = 0, self._megabytes * 1e6
        for path in files:
            measure = parquet.unpacked_size if path.suffix.lower() == ".parquet" else unpacked_size
            self._require_within_limit(size := size + measure(path, limit))

    def _predictions_in(self, path: Path, scratch: Path, archives: int) -> Path:
        """Give the file or the folder to read, past zips, outer folders, papers and code."""
        if path.is_dir():
            files = [file for file in uploads.in_folder(path) if file.open and not CLUTTER.search(file.name)]
            names = [file.name for file in files if not PAPERWORK.fullmatch(file.parts[-1])]
            names = [name for name in names if not README.match(Path(name).name)] or names
            if names and self._task.folder_formats:
                inner = path / os.path.commonpath([Path(name).parent for name in names])
                if self.is_one(inner):
                    return inner
            chosen = file_to_read(names or [file.name for file in files], "It")
            return self._predictions_in(path / chosen, scratch, archives)
        if OTHER_ARCHIVE.search(path.name):
            raise UserError("Of archives, only a zip is read. Zip the predictions.")
        if path.suffix.lower() != ".zip":
            self._require_small([path])
            return path
        if not archives:
            raise UserError("It has zips within zips. Zip the predictions once.")
        with uploads.in_zip(path) as members:
            members = [member for member in members if not CLUTTER.search(member.name) or member.fault]
            self.unpack(members, folder := Path(tempfile.mkdtemp(dir=scratch)))
        return self._predictions_in(folder, scratch, archives - 1)

    def unpack(self, files: Sequence[Upload], folder: Path, depth: int = 0) -> None:
        """A link beside the predictions is left out. Alone, it is why there are none."""
        faults = [file.fault for file in files if file.fault]
        if uploads.TOO_DEEP in faults:
            raise UserError(uploads.TOO_DEEP)
        if not any(file.open for file in files):
            raise UserError(faults[0] if faults else "It holds no files.")
        self._require_within_limit(sum(file.size for file in files), len(files))
        uploads.copy(files, folder, depth)

    def _doubts(self, answers: Answers) -> list[str]:
        """These go to the team, so they must not draw on the private gold."""
        for part, predictions in answers.items():
            examples = self._contest.parts[part]
            examples = examples if part in (PUBLIC, WHOLE) else Examples(examples.inputs)
            if doubts := mismatches(self._command, examples, predictions, self._contest.resources):
                return doubts
        return []

    def _by_part(self, path: Path, part: str | None) -> Answers:
        (form, read), parts = self._fitted(path, part), self._contest.parts
        gold = {ids[id]: answer for name, ids in form.ids.items() for id, answer in parts[name].gold.items()}
        file, asked = Source.of(path, **self._options), Part("", Examples(form.inputs, gold))
        require_no_gold_copy(self._command, file, asked, read, self._contest.resources)
        return {
            name: {x.id: read[ids[x.id]] for x in parts[name].inputs if ids[x.id] in read}
            for name, ids in form.ids.items()
        }

    def _fitted(self, path: Path, part: str | None) -> tuple[Form, Mapping[str, Any]]:
        """Take it as an answer to all the parts or, failing that, to one."""
        every, *single = self._contest.forms
        try:
            return every, self._answers(path, every)
        except UserError as error:
            if isinstance(error, Problems) and _meant_for_all(error, single):
                raise
            errors = [error]
        found = []
        for form in (form for form in single if part in (None, *form.ids)):
            try:
                found.append((form, self._answers(path, form)))
            except UserError as error:
                errors.append(error)
        if len(found) > 1:
            raise UserError(
                "It fits the public and the private inputs alike. Put it in a folder named public or private."
            )
        if not found:  # the form that it comes nearest to is the one that the team meant
            errors = errors[::-1] if part else errors
            raise min(errors, key=lambda e: len(e.all) if isinstance(e, Problems) else float("inf"))
        return found[0]

    def _answers(self, path: Path, form: Form) -> Mapping[str, Any]:
        file = Source.of(path, **self._options)
        return read_predictions(self._command, file, Examples(form.inputs), self._contest.resources)


def _meant_for_all(problems: Problems, parts: Sequence[Form]) -> bool:
    """A reader may skip the other part's rows. A broken answer to both parts must not pass for one."""
    ids = [problem.id for problem in problems.all]
    return all(ids) and all(2 * len(ids) < len(part.inputs) for part in parts)


def _require_short(answers: Mapping[str, Any], inputs: Sequence[Any]) -> None:
    """Models run outside the worker, so only the size of the answers limits what they take."""
    sizes = [(len(pickle.dumps(answers.get(x.id))), MAX_GROWTH * len(pickle.dumps(x))) for x in inputs]
    if sum(max(size - allowed, 0) for size, allowed in sizes) > SPARE_BYTES:
        raise UserError(f"Its answers are over {MAX_GROWTH} times as long as their inputs. Shorten them.")
