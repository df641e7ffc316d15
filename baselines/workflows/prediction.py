"""`predict`. A file of inputs is read, answered and written in pieces, if its task allows that."""

import logging
import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from baselines.core.errors import require_number
from baselines.core.interfaces import Examples, StreamedTask
from baselines.core.launch import is_main_process
from baselines.core.writing import needing_room
from baselines.workflows.composition import configure
from baselines.workflows.config import Config, build
from baselines.workflows.data import AnyExamples, AnyTask, read_inputs, require_records
from baselines.workflows.inference import Predictor, predictor
from baselines.workflows.outputs import check_output, choose_format

OnAnswer = Callable[[AnyTask, Any, Any], object]  # takes the task, an input and its answer

log = logging.getLogger(__name__)


def predict(*overrides: str, **keywords: object) -> dict[str, Any]:
    """Give a prediction for each input, by id. With `output`, also write them in the task's format."""
    predictions: dict[str, Any] = {}
    config = configure("predict", overrides, keywords)
    predict_with(config, lambda _, record, answer: predictions.setdefault(record.id, answer))
    return predictions


def predict_with(config: Config, on_answer: OnAnswer) -> None:
    task = build(config["task"])
    format = choose_format(task, config["format"] or task.format_for(Path(config["output"] or "")))
    check_output(config, is_folder=format in task.folder_formats)
    with _pieces(config, task) as (total, pieces):
        first = next(pieces)
        answer = predictor(config, task, first.inputs)
        answers = _answers(chain([first], pieces), answer, task, on_answer)
        if not (config["output"] and is_main_process()):
            deque(answers, maxlen=0)
            return
        if isinstance(task, StreamedTask):
            shown = tqdm(answers, "inputs", total, delay=5) if total > len(first.inputs) else answers
            task.write_stream(Path(config["output"]), shown, format)
        else:
            task.write_predictions(Path(config["output"]), first, {r.id: a for r, a in answers}, format)
    log.info("Wrote %s", config["output"])


def _answers(
    pieces: Iterable[AnyExamples], answer: Predictor, task: AnyTask, on_answer: OnAnswer
) -> Iterator[tuple[Any, Any]]:
    for piece in pieces:
        predictions = answer(piece.inputs)
        for record in piece.inputs:
            on_answer(task, record, predictions[record.id])
            yield record, predictions[record.id]


@contextmanager
def _pieces(config: Config, task: AnyTask) -> Iterator[tuple[int, Iterator[AnyExamples]]]:
    """Yield the number of inputs, and the inputs in pieces.

    They wait in a temporary file, so that a bad last line is refused before any work is done.
    """
    size = config["piece_size"]
    require_number("piece_size", 1 if size is None else size, 1, whole=True)
    if not (size and config["input"] and isinstance(task, StreamedTask)):
        examples = read_inputs(config, task)
        yield len(examples.inputs), iter([examples])
        return
    records, sizes = iter(task.stream_inputs(Path(config["input"]))), []
    with needing_room(Path(tempfile.gettempdir())), tempfile.TemporaryFile() as waiting:
        while piece := list(islice(records, size)):
            pickle.dump(piece, waiting)
            sizes.append(len(piece))
        require_records(sizes, config["input"])
        waiting.seek(0)
        yield sum(sizes), (Examples(pickle.load(waiting)) for _ in sizes)
