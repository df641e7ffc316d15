"""`predict`. A file of inputs is read, answered and written in pieces, if its task allows that."""

import json
import logging
import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

from tqdm.auto import tqdm

from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.files.formats import names_table
from baselines.core.files.tables import is_binary_table
from baselines.core.interfaces import TABLE, Examples, StreamedTask
from baselines.core.launch import is_main_process
from baselines.core.reading import plain_name
from baselines.core.writing import needing_room
from baselines.workflows.support.answer_tables import require_table_name, write_answers
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_inputs, require_records
from baselines.workflows.support.inference import predictor, say_usage
from baselines.workflows.support.outputs import check_output, choose_format
from baselines.workflows.support.parts import AnyExamples
from baselines.workflows.support.pipes import output_file, writes_to_stdout
from baselines.workflows.support.texts import PlainTexts

log = logging.getLogger(__name__)


def predict(
    *overrides: Argument, show: Callable[[str], object] | None = None, **keywords: object
) -> dict[str, Any]:
    """Give a prediction for each input, by id. With `output`, also write them in the task's format.

    With `show`, none is kept, so memory stays flat. If there is no `output`, `show` gets each one in words.
    """
    command, kept = Command("predict", overrides, keywords), dict[str, Any]()
    task, output, texts = command.task, command.config["output"], PlainTexts.of(command)
    if output and command.config["dry_run"]:
        raise UserError("dry_run=true prints the requests, and writes no predictions. Leave output= out.")
    format = choose_format(task, command.config["format"] or _format_for(command, texts), TABLE)
    if format == TABLE and output:
        require_table_name(Path(output))
    if texts and not (texts.are_asked_for or (format == TABLE and texts.are_tasks_table)):
        texts = None
    check_output(command.config, is_folder=format in task.folder_formats)

    def answers(pieces: Iterable[Sequence[Any]]) -> Iterator[tuple[Any, Any]]:
        for piece in pieces:
            predictions = answer(piece)
            for record in piece:
                if not show:
                    kept[record.id] = predictions[record.id]
                elif is_main_process() and not output:
                    show(task.show(record, predictions[record.id]))
                yield record, predictions[record.id]

    with _inputs(command, texts) as (examples, pieces):
        answer = predictor(command, examples.inputs)
        if command.config["dry_run"]:
            for request in (own for piece in pieces for own in command.baseline.requests(piece)):
                (show or print)(json.dumps(request, ensure_ascii=False))
            return kept
        if not (output and is_main_process()):
            deque(answers(pieces), maxlen=0)
            say_usage(command.baseline.usage)
            return kept
        with output_file(command.config) as path:
            if format == TABLE:
                write_answers(path, task, answers(pieces), texts)
            elif isinstance(task, StreamedTask):
                task.write_stream(path, answers(pieces), format)
            else:
                task.write_predictions(path, examples, {r.id: a for r, a in answers(pieces)}, format)
    say_usage(command.baseline.usage)
    if not writes_to_stdout(command.config):
        log.info("Wrote %s", output)
    return kept


def _format_for(command: Command, texts: PlainTexts | None) -> str:
    """A name such as x.csv may stand for the task's own table, if the inputs are in its own format too."""
    config, task, output = command.config, command.task, Path(command.config["output"] or "")
    if is_binary_table(plain_name(output)) or (writes_to_stdout(config) and "columns.text" in config.named):
        return TABLE
    keeps_rows = texts and (texts.are_asked_for or (not task.tables.is_own_format and texts.are_tasks_table))
    return TABLE if names_table(output) and keeps_rows else task.format_for(output)


@contextmanager
def _inputs(
    command: Command, texts: PlainTexts | None
) -> Iterator[tuple[AnyExamples, Iterable[Sequence[Any]]]]:
    """Yield all the inputs, and the pieces to answer them in. A bad last line is refused before any work."""
    size, path, task = command.config["piece_size"], command.config["input"], command.task
    if not (size and path and isinstance(task, StreamedTask)):
        examples = read_inputs(command, texts)
        yield examples, [examples.inputs]
        return
    with needing_room(Path(tempfile.gettempdir())), tempfile.TemporaryFile() as file:
        records = texts.inputs() if texts else iter(task.stream_inputs(command.config.source("input")))
        inputs = SpooledInputs(records, size, file)
        require_records(inputs, path)
        is_quiet = inputs.pieces == 1 or not (command.config["output"] and is_main_process())
        yield (
            Examples(inputs),
            map(inputs.piece, tqdm(range(inputs.pieces), "pieces", delay=5, disable=is_quiet)),
        )


class SpooledInputs(Sequence[Any]):
    """All the inputs of a file. They wait on the disk, and only one piece is in memory at a time."""

    def __init__(self, records: Iterator[Any], size: int, file: IO[bytes]) -> None:
        self._file, self._size, self._starts, self._length = file, size, [], 0
        while piece := list(islice(records, size)):
            self._starts.append(file.tell())
            pickle.dump(piece, file)
            self._length += len(piece)
        self.pieces, self.piece = len(self._starts), lru_cache(1)(self._read)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        if isinstance(number := range(self._length)[index], range):
            return [self[n] for n in number]
        return self.piece(number // self._size)[number % self._size]

    def _read(self, number: int) -> Any:
        self._file.seek(self._starts[number])
        return pickle.load(self._file)
