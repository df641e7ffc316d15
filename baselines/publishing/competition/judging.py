"""Choosing the submission that counts for a team, at a cost that its files cannot raise past the limits."""

import math
import pickle
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Rows
from baselines.publishing.competition.answers import Reader, Reading
from baselines.publishing.competition.contest import Contest
from baselines.publishing.competition.intake import without_settings
from baselines.publishing.competition.submissions import (
    NOT_SCORED,
    PRIVATE,
    RANKED,
    SKIPPED,
    SUPERSEDED,
    Fate,
    Submission,
)
from baselines.publishing.competition.worker import MAX_CHARACTERS, Limits, Worker, as_refusal
from baselines.workflows.support.command import Command

LAST, BEST_PUBLIC = PICKS = ("last", "best_public")
BASE_LIMITS, LIMITS_PER_MEGABYTE = Limits(7, 600), Limits(30, 100)  # the second grows with the gold
RESOURCE_SHARE = 0.01  # answers are only looked up in a resource, so its size counts for less
MAX_TRIES, TEAM_SHARES = 1000, 20  # a team's submissions may take this many times the limit of one
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
NO_TIME = "The team's other files used up its time."

Found = TypeVar("Found")


class Result(NamedTuple):
    submission: Submission
    rows: Rows
    scores: dict[str, float]
    merit: float  # the public score, if that picks the submission


@dataclass
class Verdict:
    results: dict[str, Result] = field(default_factory=dict)  # by part
    messages: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # the reason, by the submission's name

    def fate(self, team: str, name: str) -> Fate:
        if parts := [part for part, result in self.results.items() if result.submission.name == name]:
            return Fate(name, team, RANKED, f"It counts for: {', '.join(parts)}.")
        if name in self.skipped:
            return Fate(name, team, SKIPPED, self.skipped[name])
        return Fate(name, team, SUPERSEDED, "The team has a later, better or named submission.")


class Referee:
    def __init__(self, command: Command, contest: Contest) -> None:
        self._contest, self._task, self._config = contest, command.task, command.config
        files = (
            file for key in command.resources if self._config.get(key) for file in self._config.sources(key)
        )
        size = (
            len(pickle.dumps(contest.parts)) + RESOURCE_SHARE * sum(f.stat().st_size for f in files)
        ) / 1e6
        given = self._config["max_seconds"], self._config["max_memory_megabytes"]
        rules = zip(given, BASE_LIMITS, LIMITS_PER_MEGABYTE, strict=True)
        self._limits = Limits(*(own or round(base + rate * size) for own, base, rate in rules))
        self._reader = Reader(command, contest)
        self._worker = Worker(self._reader, self._limits)
        self._costs = defaultdict[str, list[float]](list)  # the seconds of each try, by owner

    def close(self) -> None:
        self._worker.close()

    def ranking_score(self, names: Iterable[str]) -> str:
        return str(self._config["score"] or self._task.metric.headline(dict.fromkeys(names)))

    def is_one_submission(self, folder: Submission) -> bool:
        with suppress(UserError):
            if self._task.folder_formats and self._has_time(folder):
                return self._try(Reader.is_one, folder)
        return False

    def judge(self, team: str, submissions: Sequence[Submission]) -> Verdict:
        """Go from the last submission to the first. No private score has a say in which one counts."""
        verdict, parts = Verdict(), self._contest.parts
        leaders: dict[str, list[Result]] = {part: [] for part in parts}  # no other is known to beat these
        placed = {submission.part for submission in submissions} & parts.keys()
        top_merit = math.inf if self._config["pick"] == BEST_PUBLIC else -math.inf
        for submission in reversed(submissions):
            wanted, name = parts.keys() & {submission.part} or parts.keys(), submission.name
            if not self._has_time(submission):
                verdict.skipped[name] = NO_TIME
                continue
            if all(_is_beaten(submission, top_merit, leaders[part]) for part in wanted):
                continue
            yielded = placed - {submission.part} if submission.part else set()
            try:
                reading = self._try(Reader.read, submission, submission.part, yielded)
                results = self._results(submission, reading, leaders)
            except Exception as error:  # whatever its answers do to a model, the other teams are ranked
                verdict.messages.insert(0, _message(name, "was not scored.", str(as_refusal(error))))
                verdict.skipped[name] = NOT_SCORED
                continue
            for part, result in results.items():
                kept = (own for own in leaders[part] if not _is_beaten(own.submission, own.merit, [result]))
                leaders[part] = [result, *(own._replace(rows={}) for own in kept)]  # those can no longer win
            doubts = reading.doubts if results else []
            verdict.messages[:0] = [_message(name, "was scored, but check it.", doubt) for doubt in doubts]
        _conclude(verdict, team, leaders)
        if not submissions:
            verdict.messages.append("The team's folder holds no submission.")
        return verdict

    def _has_time(self, submission: Submission) -> bool:
        costs = self._costs[submission.owner]
        return len(costs) < MAX_TRIES and sum(costs) <= TEAM_SHARES * self._limits.seconds

    def _try(self, method: Callable[..., Found], submission: Submission, *arguments: object) -> Found:
        """Give the worker a copy that has no links and no neighbours. Copying and clearing up count too."""
        began, costs = time.monotonic(), self._costs[submission.owner]
        with ExitStack() as stack:
            stack.callback(lambda: costs.append(time.monotonic() - began))
            scratch = stack.enter_context(tempfile.TemporaryDirectory())
            path = Path(scratch, "sent", submission.files[0].parts[submission.depth])

            def rephrase(message: str) -> str:
                message = message.replace(str(path), submission.name)
                return re.sub(rf"{re.escape(scratch)}/\w+", lambda _: submission.name, message)

            self._reader.intake.unpack(submission.files, path.parent, submission.depth)
            return self._worker.call(method, path, *arguments, rephrase=rephrase)

    def _results(
        self, submission: Submission, reading: Reading, leaders: Mapping[str, Sequence[Result]]
    ) -> dict[str, Result]:
        """Give its results for the parts in which nothing beats it."""
        metric, results, merit = self._task.metric, {}, -math.inf
        if reading.signature:
            metric.signature = reading.signature
        for part in reading.rows or reading.answers:  # the public part comes first
            decides = self._config["pick"] == BEST_PUBLIC and part != PRIVATE
            if decides or not _is_beaten(submission, merit, leaders[part]):
                rows = reading.rows.get(part) or metric.statistics(
                    self._contest.parts[part], reading.answers[part]
                )
                scores = metric.summarize(rows.values())
                if not all(map(math.isfinite, scores.values())):
                    raise UserError("It gives a score that is not a number. Check its values.")
                if decides and (name := self.ranking_score(scores)) in scores:
                    merit = metric.sign_of(name) * scores[name]
                results[part] = Result(submission, rows, scores, merit)
        return {
            part: own for part, own in results.items() if not _is_beaten(submission, merit, leaders[part])
        }


def _is_beaten(submission: Submission, merit: float, rivals: Iterable[Result]) -> bool:
    own = submission.is_named, merit
    standings = ((rival.submission, (rival.submission.is_named, rival.merit)) for rival in rivals)
    return any(theirs > own or (theirs == own and submission.is_before(rival)) for rival, theirs in standings)


def _conclude(verdict: Verdict, team: str, leaders: Mapping[str, Sequence[Result]]) -> None:
    verdict.results = {part: own[0] for part, own in leaders.items() if len(own) == 1}
    unordered = {result.submission.name: None for own in leaders.values() if len(own) > 1 for result in own}
    if unordered:
        verdict.skipped |= dict.fromkeys(unordered, "Its order among the team's files is unknown.")
        verdict.messages.append(
            f"The team is not ranked, since the order of its files is unknown: {some(unordered, 10, str)}. "
            f"The organiser must name the one that counts in teams=, in a row with its path and {team}."
        )
    if untried := [name for name, reason in verdict.skipped.items() if reason == NO_TIME]:
        verdict.messages.append(f"{some(untried, show=str)} could not be tried. {NO_TIME} Send fewer files.")
    if any(leaders.values()):
        absent = (part for part, own in leaders.items() if not own)
        verdict.messages += [f"No valid submission answers the {part} part." for part in absent]


def _message(name: str, outcome: str, reason: str) -> str:
    reason = CONTROL.sub("?", without_settings(reason[: 2 * MAX_CHARACTERS]))
    return f"{name} {outcome} {reason[:MAX_CHARACTERS]}{' […]' * (len(reason) > MAX_CHARACTERS)}"
