"""Distillation: a teacher's answers to plain texts become more training data."""

import hashlib
import heapq
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import Any

from baselines.config.config import Config
from baselines.core.digests import digest
from baselines.core.errors import UserError, some, unknown, without_warnings
from baselines.core.files.formats import names_json, names_table
from baselines.core.interfaces import Examples, StreamedTask, Task
from baselines.core.reading import plain_name
from baselines.core.run import Run
from baselines.corpora.corpus import corpus_lines
from baselines.corpora.names import sentences_with_new_names
from baselines.engine.settings import PRECISIONS
from baselines.workflows.support.command import Command
from baselines.workflows.support.inference import predictor
from baselines.workflows.support.parts import AnyExamples, Part
from baselines.workflows.training.earlier_runs import kept_in
from baselines.workflows.training.folds import overlap_with

FORMAT_VERSION = 1  # of the kept labels
PIECE_CHARACTERS = 200_000  # the most that is lost when labelling is stopped: minutes, on a CPU
NOT_BY_CHANCE = 5  # a label that is expected this often is absent less than once in a hundred times

log = logging.getLogger(__name__)


def choose_texts(command: Command, dev: Part | None, folded: Sequence[Part]) -> list[Any]:
    """Give the inputs that the teacher is to label, if there is one. A larger sample extends a smaller.

    `folded` has the data that is divided into folds. No fold learns any of it from the teacher.
    """
    config, task = command.config, command.task
    if bool(config["teacher"]) != bool(config["unlabelled"]):
        raise UserError("Distillation needs a run and texts for it to label: name teacher= and unlabelled=.")
    if not config["teacher"]:
        if idle := config.named.keys() & {"unlabelled_texts", "unlabelled_new_names", "teacher_precision"}:
            raise UserError(f"{min(idle)}= has no effect without teacher= and unlabelled=. Leave it out.")
        return []
    if config["teacher_precision"] not in PRECISIONS:  # now, and not after the teacher has been trained
        raise unknown("teacher_precision", config["teacher_precision"], PRECISIONS)
    if not (isinstance(task, StreamedTask) and task.metric.scores_gold):
        raise UserError(f"The answers of task={task.name} cannot serve as gold. Leave teacher= out.")
    file = config.source("unlabelled")
    if names_table(file) or names_json(file) or plain_name(file).suffix == f".{task.examples_suffix}":
        raise UserError(f"unlabelled={file} has rows or records. Name a file with a plain text on each line.")
    left_out = {"", *(task.compared_text(record).strip() for record in (dev.examples.inputs if dev else ()))}
    texts = (text for text in map(str.strip, corpus_lines(file)) if text not in left_out)
    hashed = map(_with_id, texts)
    chosen = dict(heapq.nsmallest(limit, hashed) if (limit := config["unlabelled_texts"]) else sorted(hashed))
    if not chosen:
        raise UserError(f"{config['unlabelled']} has no texts apart from dev data. Write one on each line.")
    if share := config["unlabelled_new_names"]:
        sentences = sentences_with_new_names(chosen.values(), share)
        chosen = dict(_with_id(text) for text in sentences if text not in left_out)
        if not chosen:
            raise UserError(
                f"No sentence of {config['unlabelled']} has enough capitalised words for "
                f"unlabelled_new_names={share}. Lower it, or leave it out."
            )
    inputs = [task.from_text(id, text, {}) for id, text in chosen.items()]
    for part in folded:
        if not (inputs := list(filterfalse(overlap_with(task, part.examples), inputs))):
            raise UserError(f"{config['unlabelled']} has no texts apart from those of the folds. Add others.")
    return inputs


def _with_id(text: str) -> tuple[str, str]:
    return hashlib.sha256(text.encode()).hexdigest()[:16], text


def with_teachers_labels(command: Command, gold: Part, inputs: Sequence[Any]) -> Part:
    """Add the teacher's answers to the training data. They are kept, so that the next student has them."""
    labelled = _labelled(command.config, inputs)
    _require_same_labels(command.task, gold.examples, labelled)
    examples = command.task.joined(
        [gold.examples, *(replace(x, rules=gold.examples.rules) for x in labelled)]
    )
    return gold._replace(examples=examples, sources=gold.wholes)


def _require_same_labels(task: Task[Any, Any], gold: AnyExamples, labelled: Sequence[AnyExamples]) -> None:
    """A label that one side never gives is taught as absent by it. A rare one may be missing by chance."""
    ours, teachers = (
        Counter(
            str(label) for part in side for answer in part.gold.values() for label in task.labels_in(answer)
        )
        for side in ([gold], labelled)
    )
    for one, has, other, lacks in (("gold", ours, "teacher", teachers), ("teacher", teachers, "gold", ours)):
        expected = {label: count / has.total() * lacks.total() for label, count in has.items()}
        if labels := [
            label for label in sorted(has) if label not in lacks and expected[label] >= NOT_BY_CHANCE
        ]:
            raise UserError(
                f"The {one} has the labels {some(labels)}, and the {other} does not, so the student would "
                "learn from data that disagrees. Name a teacher that was trained on the gold's labels."
            )


def _labelled(config: Config, inputs: Sequence[Any]) -> list[AnyExamples]:
    (run := Run.open(config["teacher"])).require_finished()
    precision, name = config["teacher_precision"], config.spec.name
    own = {key: config[key] for key in ("device", "cache_outputs")}
    teacher = Command("predict", [], {"run": run.folder, "precision": precision, **own})
    if (task := teacher.task).name != name:
        raise UserError(f"teacher={run.folder} is a run of task={task.name}. Name a run of task={name}.")
    arithmetic = f"onnx-{run.onnx_precision}" if run.onnx_precision else precision
    folder = Path(kept_in(config), "teachers", f"{run.record['id']}-{arithmetic}")
    files = {
        folder / f"{digest([FORMAT_VERSION, piece])[:16]}.{task.examples_suffix}": piece
        for piece in _pieces(inputs)
    }
    missing = [file for file in files if not file.exists()]
    log.info("The teacher's labels of %d texts are kept in %s.", len(inputs), folder)
    if missing:
        answer, unanswered = predictor(teacher, []), set[str]()
        teacher.baseline.unanswered = unanswered  # their fallback would teach that they have no labels
        for number, file in enumerate(missing, start=1):
            log.info("The teacher is labelling piece %d of %d.", number, len(missing))
            labelled = Examples(files[file], answer(files[file]))
            if not (answered := [record for record in labelled.inputs if record.id not in unanswered]):
                raise UserError(f"The teacher answered no text of piece {number}. Try it with `predict`.")
            task.write_examples(file, labelled.select(answered))
    with without_warnings():  # they are for people's labels, and would come again for every piece
        pieces = list(map(task.read_examples, files))
    if lost := len(inputs) - sum(len(piece.inputs) for piece in pieces):
        log.warning("The teacher gave no answer to %d of %d texts, so they are left out.", lost, len(inputs))
    return pieces


def _pieces(inputs: Sequence[Any]) -> list[list[Any]]:
    pieces: list[list[Any]] = []
    room = 0
    for record in inputs:
        if room < len(record.text):
            pieces.append([])
            room = PIECE_CHARACTERS
        pieces[-1].append(record)
        room -= len(record.text)
    return pieces
