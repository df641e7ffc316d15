"""Reading and scoring one submission. All of this runs in a `Worker`."""

import pickle
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from baselines.config.sources import options_of
from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.ids import Problems
from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.publishing.competition.contest import WHOLE, Contest, Form
from baselines.publishing.competition.intake import Intake
from baselines.publishing.competition.submissions import PUBLIC
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import Part
from baselines.workflows.support.submissions import mismatches, read_predictions, require_no_gold_copy

MAX_TERMS, TERMS_PER_LABEL = 10_000, 10  # resampling takes memory for each term, outside the worker
MAX_GROWTH, SPARE_BYTES = 10, 100_000  # of answers that models judge, against their inputs

Answers = dict[str, Mapping[str, Any]]  # the predictions for each part that a submission answers


class Reading(NamedTuple):
    rows: dict[str, Rows]  # by part
    answers: Answers  # in place of the rows, if models are to judge them
    doubts: list[str]
    signature: str  # a metric may settle it as it scores


class Reader:
    def __init__(self, command: Command, contest: Contest) -> None:
        self._command, self._contest, self._task, config = command, contest, command.task, command.config
        self._options, every = options_of(config, "submissions"), contest.forms[0]
        self.intake = Intake(
            self._task, every.inputs, partial(self._answers, form=every), config["max_megabytes"]
        )
        if "encoding.submissions" not in config.named:
            # The gold's encoding would garble the teams' files with no error. Codabench reads UTF-8 too.
            self._options["encoding"] = "utf-8"
        golds = (gold for examples in contest.parts.values() for gold in examples.gold.values())
        labels = {label for gold in golds for label in self._task.labels_in(gold)}
        self._max_terms = MAX_TERMS + TERMS_PER_LABEL * len(labels)

    def is_one(self, folder: Path) -> bool:
        return self.intake.is_one(folder)

    def read(self, path: Path, part: str | None, yielded: Collection[str]) -> Reading:
        """`yielded` has the parts for which the team sent other files. Zips unpack beside its folder."""
        found = self.intake.predictions_in(path, path.parents[1])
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
        file = Source.of(path, **self._options, is_submission=True)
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
