"""Answering several requests in one pass, each as if it had come alone."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.sentences import with_sentences
from baselines.core.review import Figure
from baselines.workflows.load import LoadedModel, as_texts
from baselines.workflows.serving.guards import Refusal
from baselines.workflows.serving.messages import Query, from_json
from baselines.workflows.serving.waiting import Job
from baselines.workflows.support.command import Command

log = logging.getLogger(__name__)


class Part(NamedTuple):
    """One request's share of a pass."""

    job: Job
    inputs: list[Any]
    units: set[str]
    model: LoadedModel  # a ready system has a stand-in for other languages


class ServedModel(LoadedModel):
    def __init__(self, command: Command) -> None:
        super().__init__(command, {})

    def describe(self) -> dict[str, Any]:
        """Say what the page should ask a person for. A field that the command has set may be left empty."""
        task, typed = self.task, [key for key in self._keys if key not in self._upstream_keys]
        return {
            "task": task.name,
            "system": type(self.baseline).__name__,
            "text_prompt": task.text_prompt,
            "field_prompts": {key: key for key in typed} | dict(task.field_prompts),
            "takes_lines": task.labels_are_per_unit,  # the label of a lone text would mean nothing
        }

    def figures(self, record: Any, prediction: Any) -> Sequence[Figure]:
        drawn = self.task.draw(record, prediction)
        return [Figure(self.task.show(record, prediction))] if drawn is None else drawn

    def answer(self, jobs: Sequence[Job]) -> None:
        """Give each job its reply, or its own error."""
        if len(jobs) > 1 and self.task.labels_are_per_unit:  # such a label may be made of an input's id
            passes = [parts for job in jobs for parts in self._passes([job])]
        else:
            passes = self._passes(jobs)
        for parts in passes:
            self._run(parts)

    def _passes(self, jobs: Sequence[Job]) -> list[list[Part]]:
        """Inputs of one unit affect each other, so two requests that share a unit never meet."""
        passes, first_id = list[list[Part]](), 1
        for job in jobs:
            with _failing_alone(job):
                inputs = self._inputs(self._texts(job.query), self._given(job.query), first_id)
                first_id += len(inputs)
                new = Part(job, inputs, set(map(self.task.unit, inputs)), self._model_for(inputs))
                for parts in passes:
                    if all(own.model is new.model and own.units.isdisjoint(new.units) for own in parts):
                        parts.append(new)
                        break
                else:
                    passes.append([new])
        return passes

    def _texts(self, query: Query) -> list[str]:
        takes_sentences = self.task.takes_sentences
        return as_texts(with_sentences(map(from_json, query.texts)) if takes_sentences else query.texts)

    def _given(self, query: Query) -> dict[str, Any]:
        """Unlike a caller in Python, a client cannot name a run: that would open the server's folders."""
        self._require_keys(query.fields)
        for key, given in query.fields.items():
            are_texts = all(isinstance(v, str) for v in (given if isinstance(given, list) else [given]))
            if not (are_texts or (key in self._upstream_keys and isinstance(given, list))):
                raise UserError(f"{key!r} is not text. Give a string, or one for each of several texts.")
        return query.fields

    def _run(self, parts: Sequence[Part]) -> None:
        try:
            predictions = parts[0].model._predict([record for part in parts for record in part.inputs])
        except Exception as error:
            if len(parts) == 1:
                _fail(parts[0].job, error)
                return
        else:
            for job, inputs, *_ in parts:
                with _failing_alone(job):
                    job.reply.set_result([job.present(record, predictions[record.id]) for record in inputs])
            return
        for part in parts:  # that error may quote any client's text, so each must meet its own
            self.answer([part.job])


@contextmanager
def _failing_alone(job: Job) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _fail(job, error)


def _fail(job: Job, error: Exception) -> None:
    if isinstance(error, UserError):
        job.reply.set_exception(Refusal(400, str(error)))
    else:
        log.error("The model failed on a request.", exc_info=error)
        job.reply.set_exception(Refusal(500, "The model failed on this request. The server's log says why."))
