"""Label Studio: its JSON, JSON-MIN and CSV exports, and pre-annotations for it to import."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files.cells import as_list, as_text
from baselines.core.files.columns import OTHER_IDS, PREDICTION, assign, table_format, table_rows
from baselines.core.files.formats import Head, is_json
from baselines.core.files.matching import squeezed
from baselines.core.files.offsets import CHARACTERS, UTF16
from baselines.core.records import Record, read_json_records
from baselines.core.writing import json_array, write_text
from baselines.ner.formats.jsonl import span_records
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.formats.records import parse_spans
from baselines.ner.formats.roles import ROLES
from baselines.ner.spans import Document, Spans

COUNTINGS = (CHARACTERS, UTF16)  # it depends on the version
SIGNS = re.compile(r'"(data|annotation_id|lead_time)"\s*:', re.IGNORECASE)
TABLE_ROLES = {"annotation": ["annotation_id"]}
BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
AUTHOR_KEYS = ("completed_by", "annotator", "model_version")
CONTROL = {"from_name": "label", "to_name": "text", "type": "labels"}  # as in its template for NER
UPLOAD = re.compile(r"/data/(upload|local-files)/.+")
MAX_QUOTES = 20
URL = re.compile(r"(https?|s3|gs|azure-blob)://\S+")

log = logging.getLogger(__name__)


class Task(NamedTuple):
    where: str
    data: Record
    id: str
    annotations: list[Record]  # those that were not cancelled
    predictions: list[Record]


@lru_cache(1)  # the tests of other formats ask too
def fits(head: Head) -> bool:
    """JSON has the text under `data`. JSON-MIN and CSV have it beside the annotation's id."""
    if not is_json(head):
        is_table = table_format(TABLE_ROLES).fits
        return bool(is_table and is_table(head))
    records = read_json_records(head.path, lambda _: None) if any(map(SIGNS.search, head.lines)) else ()
    first: Record = next((record for _, record in records), {})
    is_full = isinstance(first.get("data"), dict) and "text" not in first
    return (is_full or "annotation_id" in first or "lead_time" in first) and not {"spans", "tokens"} & {
        *first
    }


def read(path: Path, request: Request) -> Iterator[RawDocument]:
    tasks, role = _tasks(_records(path)), request.role
    takes_predictions = role == PREDICTION and any(task.predictions for task in tasks)
    if role == PREDICTION and not takes_predictions:
        log.info("%s has no predictions, so its annotations stand for them.", path)
    kind = "predictions" if takes_predictions else "annotations"
    results = [result for task in tasks for own in getattr(task, kind) for result in _span_results(own)]
    key = _text_key(path, tasks, results, role)
    _require_texts(tasks, key)
    if role and (several := sum(len(getattr(task, kind)) > 1 for task in tasks)):
        log.warning(
            "%s: %d tasks have several %s. Each task's ground truth is read, or else its latest.",
            *(path, several, kind),
        )
    for task in tasks:
        chosen = max(reversed(getattr(task, kind)), key=_rank, default=None)
        spans = []
        if chosen and role:
            _require_one_answer(chosen, getattr(task, kind), kind, task.where)
            spans = parse_spans(_spans(chosen, task.where), task.where)
        ids = {name: as_text(task.data[name]).strip() for name in OTHER_IDS if as_text(task.data.get(name))}
        # Label Studio numbers the tasks itself, so its id need not be that of the input.
        id, ids = (
            (None, ids | {"task_id": task.id}) if task.id and role == PREDICTION else (task.id or None, ids)
        )
        text = value if isinstance(value := task.data.get(key), str) else None
        yield RawDocument(
            task.where, text, spans, id, ids, column=kind, countings=COUNTINGS, is_labelled=bool(chosen)
        )


def _records(path: Path) -> Iterator[tuple[str, Record]]:
    if is_json(Head(path)):
        yield from read_json_records(path)
        return
    for where, cells, *_ in table_rows(path, TABLE_ROLES):
        lists = {
            name: as_list(cell, where) for name, cell in cells.items() if as_text(cell).startswith('[{"')
        }
        if None in lists.values():
            raise UserError(f"{where}: a cell of spans is not a JSON list. Export the project again.")
        yield where, {name: as_text(cell) for name, cell in cells.items()} | lists


def _tasks(records: Iterable[tuple[str, Record]]) -> list[Task]:
    """JSON-MIN and CSV repeat a task for each of its annotations, the latest first."""
    tasks: list[Task] = []
    seen: dict[str, Task] = {}
    for where, record in records:
        id = as_text(record.get("id")).strip()
        if isinstance(data := record.get("data"), dict):
            annotations = _objects(record.get("annotations") or record.get("completions"))
            kept = [a for a in annotations if not (a.get("was_cancelled") or a.get("skipped"))]
            tasks.append(Task(where, data, id, kept, _objects(record.get("predictions"))))
            continue
        data = {key: value for key, value in record.items() if key not in BOOKKEEPING}
        name = repr([id or where, data.get("text")])
        if name not in seen:
            tasks.append(seen.setdefault(name, Task(where, data, id, [], [])))
        result = [{"value": value} for values in data.values() for value in _objects(values)]
        if result or record.get("annotation_id") not in (None, ""):
            seen[name].annotations.insert(0, record | {"result": result})
    return tasks


def _objects(value: object) -> list[Record]:
    """An export may list the ids of a task's predictions in place of the predictions."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text_key(path: Path, tasks: Sequence[Task], results: Sequence[Record], role: str | None) -> str:
    """Take the field that a setting names, or the <Text> tag of the spans, or the field that they quote."""
    targets = sorted({str(result["to_name"]) for result in results if "to_name" in result})
    if len(targets) > 1 and role:
        raise UserError(
            f"{path}: the spans point into several texts of a task: {some(targets)}. "
            "A document has one text, so keep the spans of only one to_name in each file."
        )
    fields = {key for task in tasks for key, value in task.data.items() if isinstance(value, str)}
    if key := assign(path, fields, {"text": [*map(str.lower, targets), *ROLES["text"]]}).get("text"):
        return key
    quotes = [squeezed(as_text(result["value"].get("text"))) for result in results[:MAX_QUOTES]]
    texts = {key: squeezed("".join(as_text(task.data.get(key)) for task in tasks)) for key in fields}
    found = sorted(key for key in fields - {*OTHER_IDS} if all(quote in texts[key] for quote in quotes))
    if len(found) != 1:
        raise UserError(f"{path}: name the field of the texts with text_column=: {some(sorted(fields))}.")
    return found[0]


def _require_texts(tasks: Sequence[Task], key: str) -> None:
    """A project with valueType="url" exports only the address of each text."""
    texts = [str(task.data.get(key)) for task in tasks]
    are_urls = all(map(URL.fullmatch, texts))
    for task, text in zip(tasks, texts, strict=True):
        if are_urls or UPLOAD.fullmatch(text):
            raise UserError(
                f"{task.where}: {text!r} is the address of a file, and the export lacks its text. "
                f'Put the text itself under "{key}".'
            )


def _rank(annotation: Record) -> tuple[bool, str]:
    changed = annotation.get("updated_at") or annotation.get("created_at") or ""
    return bool(annotation.get("ground_truth")), str(changed)


def _require_one_answer(chosen: Record, answers: Sequence[Record], kind: str, where: str) -> None:
    """An author's later answer replaces an earlier one, but time cannot choose between two authors."""

    def author(answer: Record) -> list[object]:
        return [answer.get(key) for key in AUTHOR_KEYS]

    def spans(answer: Record) -> list[str]:
        return sorted(repr([s.get("start"), s.get("end"), s["labels"]]) for s in _spans(answer, where))

    others = [answer for answer in answers if author(answer) != author(chosen)]
    if not chosen.get("ground_truth") and any(spans(other) != spans(chosen) for other in others):
        raise UserError(
            f"{where}: the task has {kind} by several authors, and they differ. Keep one, or in the JSON "
            'export mark the right one with "ground_truth": true.'
        )


def _span_results(annotation: Record) -> list[Record]:
    """Choices, relations and comments are results too. None of them has both offsets and types."""
    return [
        result
        for result in _objects(annotation.get("result"))
        if isinstance(value := result.get("value"), dict)
        and value.keys() & {"start", "end"}
        and (value.get("labels") or value.get("taxonomy") or "startoffset" in value)
    ]


def _spans(annotation: Record, where: str) -> list[Record]:
    """A taxonomy gives a span its type, unless it only adds detail to a span that has a label."""
    values = [r["value"] | ({"score": r["score"]} if "score" in r else {}) for r in _span_results(annotation)]
    if any("startoffset" in value for value in values):
        raise UserError(f"{where}: the spans point into HTML or paragraphs. Annotate with a <Text> tag.")
    labelled = [(value.get("start"), value.get("end")) for value in values if value.get("labels")]
    return [
        value if value.get("labels") else value | {"labels": _types(value["taxonomy"])}
        for value in values
        if value.get("labels") or (value.get("start"), value.get("end")) not in labelled
    ]


def _types(taxonomy: object) -> list[object]:
    paths = taxonomy if isinstance(taxonomy, list) else []
    return ["/".join(map(str, path)) if isinstance(path, list) else path for path in paths]


def write(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    write_text(path, json_array(_task(*answer) for answer in answers), ".json")


def _task(document: Document, spans: Spans) -> Record:
    """Label Studio gives a task an id of its own, so ours goes into its data."""
    results: list[dict[str, Any]] = []
    for number, span in enumerate(span_records(document, spans), start=1):
        value = {"start": span["start"], "end": span["stop"], "text": span["text"], "labels": [span["type"]]}
        score = {"score": span["score"]} if "score" in span else {}
        results.append({"id": f"span{number}", **CONTROL, "value": value, **score})
    scores = [result["score"] for result in results if "score" in result]
    prediction = {"model_version": "baselines", "result": results} | (
        {"score": fmean(scores)} if scores else {}
    )
    return {"data": {"text": document.text, "doc_id": document.id}, "predictions": [prediction]}
