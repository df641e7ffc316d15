"""Reading a team's submissions, and scoring the ones that count."""

import logging
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from baselines.config.sources import options_of
from baselines.core.errors import UserError, first_line
from baselines.core.files.source import Source
from baselines.core.ids import Problems
from baselines.core.interfaces import Examples, Rows
from baselines.core.reading import CLUTTER
from baselines.publishing.competition.contest import WHOLE, Contest, Form
from baselines.publishing.competition.teams import PAPERWORK, PRIVATE, PUBLIC, Submission, contents, unpack
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import Part
from baselines.workflows.support.submissions import mismatches, read_predictions, require_no_gold_copy

LAST, BEST_PUBLIC = PICKS = ("last", "best_public")
MAX_MESSAGE_CHARACTERS = 3000
OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tgz|tar(\.\w+)?)$", re.IGNORECASE)
ENCODING_ADVICE = re.compile(r", or name its encoding: .*(?=\.)")  # a team has no settings to give

Answers = dict[str, Mapping[str, Any]]  # the predictions for each part that a submission answers

log = logging.getLogger("baselines")


class Result(NamedTuple):
    submission: str
    rows: Rows
    scores: dict[str, float]


@dataclass
class Verdict:
    results: dict[str, Result] = field(default_factory=dict)  # by part
    messages: list[str] = field(default_factory=list)


class Referee:
    def __init__(self, command: Command, contest: Contest, scratch: Path) -> None:
        self._command, self._contest, self._scratch = command, contest, scratch
        self._task, self._config = command.task, command.config
        self._options = options_of(self._config, "submissions")
        if "encoding.submissions" not in self._config.named:
            # The gold's encoding would garble the teams' files with no error. Codabench reads UTF-8 too.
            self._options["encoding"] = "utf-8"

    def ranking_score(self, names: Iterable[str]) -> str:
        return str(self._config["score"] or self._task.metric.headline(dict.fromkeys(names)))

    def is_one_submission(self, folder: Path) -> bool:
        """Tell a folder of predictions from one of several submissions: it answers some of the inputs."""
        if not self._task.folder_formats:
            return False
        level = log.level
        log.setLevel(logging.ERROR)  # the reader would warn of each file that it leaves out
        try:
            self._answers(folder, form := self._contest.forms[0])
        except Problems as problems:
            faulty = {problem.id for problem in problems.all}
            return "" not in faulty and any(record.id not in faulty for record in form.inputs)
        except Exception:  # each of its files will get a message of its own
            return False
        finally:
            log.setLevel(level)
        return True

    def judge(self, submissions: Sequence[Submission]) -> Verdict:
        """Go from the last submission to the first. No private score has a say in which one counts."""
        verdict, merits = Verdict(), dict[str, float]()
        wants_best = self._config["pick"] == BEST_PUBLIC
        placed = {submission.part for submission in submissions}
        for submission in reversed(submissions):
            wanted = self._contest.parts.keys() & {submission.part} or self._contest.parts.keys()
            if not wants_best and wanted <= verdict.results.keys():
                continue
            path = submission.path
            try:
                answers = self._read(path := self._within_limit(path), submission.part)
                if submission.part:  # it yields the other part to a file that was sent for that
                    answers = {
                        p: own for p, own in answers.items() if p == submission.part or p not in placed
                    }
                results, merit = self._score(submission, answers, merits, wants_best)
                doubts = self._doubts(answers) if results else []
            except Exception as error:  # whatever one file does to a reader, the other teams are ranked
                reason = str(error) if isinstance(error, UserError) else f"{error!r:.200}"
                verdict.messages.insert(0, _message(submission.name, path, "was not scored.", reason))
                continue
            verdict.results |= results
            merits |= dict.fromkeys(results, merit)
            verdict.messages[:0] = [
                _message(submission.name, path, "was scored, but check it.", d) for d in doubts
            ]
        if not submissions:
            verdict.messages.append("The team's folder holds no submission.")
        elif verdict.results:
            absent = (part for part in self._contest.parts if part not in verdict.results)
            verdict.messages += [f"No valid submission answers the {part} part." for part in absent]
        return verdict

    def _score(
        self, submission: Submission, answers: Answers, merits: Mapping[str, float], wants_best: bool
    ) -> tuple[dict[str, Result], float]:
        """Score the parts for which this submission beats the later ones, and give its public merit."""
        results, merit = {}, -float("inf")
        for part, predictions in answers.items():  # the public part comes first
            decides = wants_best and part != PRIVATE
            if decides or part not in merits or merit > merits[part]:
                rows = self._task.metric.statistics(self._contest.parts[part], predictions)
                scores = self._task.metric.summarize(rows.values())
                results[part] = Result(submission.name, rows, scores)
                if decides and (name := self.ranking_score(scores)) in scores:
                    merit = self._task.metric.sign_of(name) * scores[name]
        return {part: r for part, r in results.items() if part not in merits or merit > merits[part]}, merit

    def _doubts(self, answers: Answers) -> list[str]:
        """These go to the team, so they must not draw on the private gold."""
        for part, predictions in answers.items():
            examples = self._contest.parts[part]
            examples = examples if part in (PUBLIC, WHOLE) else Examples(examples.inputs)
            if doubts := mismatches(self._command, examples, predictions, self._contest.resources):
                return doubts
        return []

    def _read(self, path: Path, part: str | None) -> Answers:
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

    def _within_limit(self, path: Path) -> Path:
        """Go by the sizes that a zip states, which its reader holds it to. Unpack a zip of several files."""
        if OTHER_ARCHIVE.search(path.name):
            raise UserError("Of archives, only a zip is read. Zip the predictions.")
        files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
        size, members = sum(file.stat().st_size for file in files), []
        if path.is_file() and path.suffix.lower() == ".zip":
            try:
                with zipfile.ZipFile(path) as archive:
                    members = [entry for entry in archive.infolist() if not CLUTTER.search(entry.filename)]
            except zipfile.BadZipFile as error:
                raise UserError(f"{first_line(error)}. Zip the predictions again.") from None
        size = max(size, sum(entry.file_size for entry in members))
        if size > (limit := self._config["max_megabytes"]) * 1e6:
            raise UserError(
                f"It holds {size / 1e6:,.1f} MB, over the limit of {limit:,} MB. Send only the predictions."
            )
        has_paperwork = sum(not PAPERWORK.fullmatch(Path(entry.filename).name) for entry in members) == 1
        if len(members) > 1 and (has_paperwork or self._task.folder_formats):
            with suppress(UserError):  # the task's reader will say what is wrong with the zip
                found = unpack(path, self._scratch)
                while len(inner := contents(found)) == 1:
                    found = inner[0]
                return found if found.is_file() or self.is_one_submission(found) else path
        return path


def _meant_for_all(problems: Problems, parts: Sequence[Form]) -> bool:
    """A reader may skip the other part's rows. A broken answer to both parts must not pass for one."""
    ids = [problem.id for problem in problems.all]
    return all(ids) and all(2 * len(ids) < len(part.inputs) for part in parts)


def _message(name: str, path: Path, outcome: str, reason: str) -> str:
    """A team is not shown the organiser's paths."""
    reason = ENCODING_ADVICE.sub("", reason).replace(str(path), name).encode(errors="replace").decode()
    cut = " […]" * (len(reason) > MAX_MESSAGE_CHARACTERS)
    return f"{name} {outcome} {reason[:MAX_MESSAGE_CHARACTERS]}{cut}"
