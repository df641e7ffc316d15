"""Segmentations in JSON Lines and in tables, which have a record or a row for each text."""

import ast
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.tables import is_binary_table, names_table, read_table, with_answers
from baselines.core.ids import Checklist, StreamedIds, are_distinct, json_id
from baselines.core.interfaces import Examples
from baselines.core.records import Record, is_jsonl, parse_json, read_json_records
from baselines.core.writing import write_jsonl
from baselines.segmentation.formats.alignment import Cursor
from baselines.segmentation.formats.treebank import is_conllu
from baselines.segmentation.segments import KINDS, RUNNING, Segmentation, Text, sentences_of

EXAMPLE = '{"id": "1", "text": "Да. Нет", "tokens": [["Да", "."], ["Нет"]]}'
SAME_TEXT = "The tokens must have every character of the text, in order, apart from white space."


def has_records(path: Path) -> bool:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Gold and predictions are one file: CoNLL-U, JSON or a table.")
    return is_table(path) or is_jsonl(path)


def is_table(path: Path) -> bool:
    return is_binary_table(path) or (names_table(path) and not (is_jsonl(path) or is_conllu(path)))


def stream_texts(path: Path) -> Iterator[Text]:
    return (text for text, _, _ in _texts(path, ["text"]))


def read_examples(path: Path) -> Examples[Text, Segmentation]:
    entries = list(_texts(path, ["text", "tokens"]))
    gold = {text.id: _segmentation(record, text.text, where) for text, record, where in entries}
    return Examples([text for text, _, _ in entries], gold)


def read_predictions(path: Path, inputs: Sequence[Text]) -> dict[str, Segmentation]:
    """A record with no id answers the input at its place. Its characters show whether it really does."""
    texts, predictions = {record.id: record.text for record in inputs}, {}
    in_order = dict(enumerate(texts, start=1))
    with Checklist(texts, path) as checklist:
        for number, (where, record) in enumerate(_records(path, ["tokens"], checklist.note), start=1):
            with checklist.row():
                checklist.add(id := json_id(record.get("id", in_order.get(number, number)), where), where)
                answers = with_answers(record) if is_table(path) else record
                predictions[id] = _segmentation(answers, texts[id], where)
    return predictions


def write_examples(path: Path, examples: Examples[Text, Segmentation]) -> None:
    def entry(record: Text) -> Record:
        gold = examples.gold.get(record.id)
        return _input(record) | ({} if gold is None else {"tokens": forms(record.text, gold)})

    write_jsonl(path, map(entry, examples.inputs))


def write_predictions(path: Path, answers: Iterable[tuple[Text, Segmentation]]) -> None:
    def entry(record: Text, segmentation: Segmentation) -> Record:
        sentences = [
            sentence._asdict() | {"tokens": [token._asdict() for token in sentence.tokens]}
            for sentence in sentences_of(record.text, segmentation)
        ]
        return _input(record) | {"sentences": sentences}

    write_jsonl(path, (entry(*answer) for answer in answers))


def forms(text: str, segmentation: Segmentation) -> list[list[str]]:
    return [[text[start:stop] for start, stop in tokens] for tokens in segmentation]


def _input(record: Text) -> Record:
    return {"id": record.id, "text": record.text} | ({} if record.kind == RUNNING else {"kind": record.kind})


def _records(path: Path, columns: Sequence[str], on_error: OnError = fail) -> Iterator[tuple[str, Record]]:
    if not is_table(path):
        yield from read_json_records(path, on_error=on_error)
        return
    # As everywhere, a table's rows are numbered if an id is empty or repeated.
    has_ids = are_distinct(row.get("id", "") for _, row in read_table(path, columns, on_error=lambda _: None))
    for where, row in read_table(path, columns, on_error=on_error):
        yield where, {name: cell for name, cell in row.items() if has_ids or name != "id"}


def _texts(path: Path, columns: Sequence[str]) -> Iterator[tuple[Text, Record, str]]:
    with closing(StreamedIds()) as seen:
        for number, (where, record) in enumerate(_records(path, columns), start=1):
            seen.add(id := json_id(record.get("id", number), where), where)
            if not isinstance(text := record.get("text"), str):
                raise UserError(f'{where}: no "text" string. Write {EXAMPLE}.')
            # Naeval's texts have ids like sentence-7. Beside any other id, `kind` is the user's own key.
            kind = id.rpartition("-")[0]
            yield (
                Text(id, text, kind if kind in KINDS and kind == record.get("kind") else RUNNING),
                record,
                where,
            )


def _segmentation(record: Record, text: str, where: str) -> Segmentation:
    cursor = Cursor(text, SAME_TEXT)
    sentences = tuple(
        tuple(cursor.take(form, where) for form in written if form.strip())  # spaCy has tokens of spaces
        for written in _written(record, text, where)
    )
    cursor.require_end(where)
    return tuple(filter(None, sentences))


def _written(record: Record, text: str, where: str) -> list[list[str]]:
    """Read lists of strings, or the objects that `write_predictions` writes."""
    sentences = record.get("tokens", record.get("sentences"))
    try:
        if isinstance(sentences, str):  # a table's cell
            sentences = _parsed(sentences.strip() or "[]", where)
        lists = (_listed(s["tokens"] if isinstance(s, dict) else s) for s in _listed(sentences))
        return [[_form(token, text) for token in tokens] for tokens in lists]
    except (json.JSONDecodeError, KeyError, TypeError):
        raise UserError(
            f'{where}: "tokens" must have a list of strings for each sentence. Write {EXAMPLE}.'
        ) from None


def _parsed(cell: str, where: str) -> Any:
    """pandas saves a list as Python prints it. NumPy leaves out the commas, which would join the tokens."""
    if "'" in cell:
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            if repr(value := ast.literal_eval(cell)) == cell:
                return value
    return parse_json(cell, where)


def _listed(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError
    return value


def _form(token: Any, text: str) -> str:
    if isinstance(token, dict):
        token = token["text"] if "text" in token else text[token["start"] : token["stop"]]
    if not isinstance(token, str):
        raise TypeError
    return token
