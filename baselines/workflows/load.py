"""`baselines.load`: a model that is loaded once, and then called on texts."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from baselines.config import hub
from baselines.config.overrides import Argument, parse, split_plain
from baselines.core.errors import UserError, unknown
from baselines.core.files.sentences import are_sentences, with_sentences
from baselines.core.records import HALF_CHARACTER
from baselines.core.run import Run
from baselines.core.spec import Ready
from baselines.workflows.support.command import Command
from baselines.workflows.support.inference import load_baseline
from baselines.workflows.support.ready import announce, stand_in

Fields = Mapping[str, Any]


def load(*arguments: Argument, **keywords: object) -> "LoadedModel":
    """Load a run, an export or a Hub id. With `task` instead, load its ready system, or a named `baseline`.

    tagger = load("runs/mine", device="cpu")
    tagger("one text"), tagger(["several", "texts"])
    """
    runs, settings = split_plain(arguments)
    if len(runs) + ("run" in keywords) > 1:
        raise UserError("Name one run, and give other settings as keywords, such as device='cpu'.")
    models = {key: value for key, value in keywords.items() if isinstance(value, LoadedModel)}
    others = {key: value for key, value in keywords.items() if key not in models}
    overrides = parse(settings, others | ({"run": runs[0]} if runs else {}))
    return LoadedModel(Command("load", overrides), models)


class LoadedModel:
    """Call it on a text for one answer, or on a list of texts for a list of answers."""

    def __init__(self, command: Command, fields: Fields) -> None:
        self.task, self._keys = command.task, command.config.spec.text_keys
        self._upstream_keys, self._upstream = command.config.spec.upstream, cache(partial(_upstream, command))
        self._fields = {**shared_fields(command), **self._known(fields)}
        self.baseline, self._lock = command.baseline, threading.Lock()
        self._runtime = command.prediction_runtime if self.baseline.uses_runtime else None
        self._command, self._stand_in = command, cache(partial(_stand_in, command, fields))
        if command.config.ready:
            announce(command.config.ready)
        load_baseline(command, ())

    def __repr__(self) -> str:
        return f"<LoadedModel of {type(self.baseline).__name__}, task={self.task.name}>"

    def __call__(self, texts: str | Iterable[Any], **fields: Any) -> Any:
        """With several texts, a keyword that is a list has a value for each."""
        if self.task.takes_sentences:
            texts = with_sentences(texts)
            if isinstance(texts, list) and any(map(are_sentences, texts)):  # a segmenter's, for several texts
                return [self(own or [], **fields) for own in texts]
        fields = self._known(fields)
        if isinstance(texts, str):
            return self([texts], **{key: [value] for key, value in fields.items()})[0]
        inputs = self._inputs(as_texts(texts), fields)
        predictions = self._model_for(inputs)._predict(inputs)
        return [self.task.answer(record, predictions[record.id]) for record in inputs]

    def _inputs(self, texts: Sequence[str], fields: Fields, first_id: int = 1) -> list[Any]:
        rows = fields_of_each(texts, {**self._fields, **fields})
        inputs = []
        for index, text in enumerate(texts):
            try:
                inputs.append(self.task.from_text(str(first_id + index), text, rows[index]))
            except UserError as error:
                raise UserError(f"The text at index {index}: {error}" if index else str(error)) from None
        return inputs

    def _model_for(self, inputs: Sequence[Any]) -> "LoadedModel":
        other = stand_in(self._command, inputs)
        return self._stand_in(other) if other else self

    def _predict(self, inputs: Sequence[Any]) -> dict[str, Any]:
        with self._lock:  # a server calls from many threads, and a forward pass puts hooks on the model
            if self._runtime:
                return self._runtime.predict(self.task, self.baseline, inputs)
            return self.baseline.predict(inputs, None) if inputs else {}

    def _require_keys(self, fields: Fields) -> None:
        for key in fields.keys() - self._keys:
            if self._keys:
                raise unknown("keyword", key, self._keys)
            raise UserError(f"A model of task={self.task.name} takes only texts. Leave {key}= out.")

    def _known(self, fields: Fields) -> dict[str, Any]:
        self._require_keys(fields)
        runs = {key: value for key, value in fields.items() if key in self._upstream_keys and _is_run(value)}
        return {**fields, **{key: self._upstream(key, run) for key, run in runs.items()}}


def _stand_in(command: Command, fields: Fields, ready: Ready) -> LoadedModel:
    announce(ready)
    return LoadedModel(Command(command.config.verb, [*command.config.overrides, ready.choice]), fields)


def shared_fields(command: Command) -> dict[str, Any]:
    """Give the settings that go with every text. One that names a run of another task is loaded."""
    config = command.config
    fields = {key: config[key] for key in config.spec.text_keys if config.get(key) is not None}
    return fields | {
        key: _upstream(command, key, fields[key]) for key in fields.keys() & config.spec.upstream
    }


def _upstream(command: Command, key: str, run: str | Path) -> LoadedModel:
    folder = hub.locate(run, trusted=command.config["trust_run"])
    machine = () if Run.open(folder).onnx_precision else ("device", "precision")  # ONNX has its own
    model = load(run=folder, **{name: command.config[name] for name in (*machine, "trust_run")})
    if model.task.name != (wanted := command.config.spec.upstream[key]):
        raise UserError(f"{key}={run} is a run of task={model.task.name}. Name a run of task={wanted}.")
    return model


def _is_run(value: object) -> bool:
    """In a call, any other string is a value for the text."""
    return isinstance(value, Path) or (isinstance(value, str) and os.path.isfile(f"{value}/run.json"))


def fields_of_each(texts: Sequence[str], fields: Fields) -> list[dict[str, Any]]:
    """Give each text its own value of each field. A model's value is its answer to the text."""
    rows: list[dict[str, Any]] = [{} for _ in texts]
    for key, given in fields.items():
        value = given(texts) if isinstance(given, LoadedModel) else given
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        if len(values := [value] * len(texts) if is_one else list(value)) != len(texts):
            raise UserError(f"{key}= has {len(values)} values for {len(texts)} texts. Give one for each.")
        for row, text, own in zip(rows, texts, values, strict=True):
            row[key] = own(text) if isinstance(own, LoadedModel) else own
    return rows


def as_texts(texts: object) -> list[str]:
    # A dictionary or a data frame would give its keys, and a set has no order.
    if (
        not isinstance(texts, Iterable)
        or isinstance(texts, bytes | Mapping | set)
        or hasattr(texts, "columns")
    ):
        raise UserError(f"A model takes a string or a list of strings, not {type(texts).__name__}.")
    listed = list(texts)
    for index, text in enumerate(listed):
        if not isinstance(text, str):
            raise UserError(f"The text at index {index} is {text!r:.80}. Give a string, even an empty one.")
        if HALF_CHARACTER.search(text):
            raise UserError(
                f"The text at index {index} has half of a character, as in a cut emoji. Remove it."
            )
    return listed
