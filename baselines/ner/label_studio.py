"""Label Studio: its JSON, JSON-MIN and CSV exports, and pre-annotations for it to import."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from baselines.core import offsets
from baselines.core.errors import UserError
from baselines.core.records import Record
from baselines.core.writing import write_text
from baselines.ner.entries import TEXT_KEYS, Entry, Role, ids_in
from baselines.ner.jsonl import span_records
from baselines.ner.spans import Document, Spans

WIDTHS = (offsets.code_points, offsets.utf16_units)  # it depends on the version
BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
CONTROL = {"from_name": "label", "to_name": "text", "type": "labels"}  # as in its template for NER

log = logging.getLogger(__name__)


class Task(NamedTuple):
    where: str
    data: Record
    ids: dict[str, object]
    annotations: list[Record]  # those that were not cancelled
    predictions: list[Record]


def is_export(record: Record) -> bool:
    """JSON has the text under `data`. JSON-MIN and CSV have it beside the annotation's id."""
    if "spans" in record or "tokens" in record:
        return False
    is_full = isinstance(record.get("data"), dict) and "text" not in record
    return is_full or "annotation_id" in record or "lead_time" in record


def has_both_sides(record: Record) -> bool:
    return all(_objects(record.get(key)) for key in ("annotations", "predictions"))


def read_entries(records: Iterable[tuple[str, Record]], role: Role, path: Path) -> Iterator[Entry]:
    tasks = _tasks(records)
    key = _text_key(tasks)
    takes_predictions = role == "predictions" and any(task.predictions for task in tasks)
    if role == "predictions" and not takes_predictions:
        log.info("%s has no predictions, so its annotations stand for them.", path)
    kind = "predictions" if takes_predictions else "annotations"
    if role != "inputs" and (several := sum(len(getattr(task, kind)) > 1 for task in tasks)):
        log.warning(
            "%s: %d tasks have several %s. Each task's ground truth is read, or else its latest.",
            *(path, several, kind),
        )
    for task in tasks:
        chosen = max(reversed(getattr(task, kind)), key=_rank, default=None)
        # Label Studio numbers the tasks itself, so its id need not be that of the input.
        ids = {"task_id" if (k, role) == ("id", "predictions") else k: v for k, v in task.ids.items()}
        spans = _spans(chosen, task.where) if chosen and role != "inputs" else []
        yield Entry(task.where, task.data.get(key), spans, ids, widths=WIDTHS, is_labelled=bool(chosen))


def _tasks(records: Iterable[tuple[str, Record]]) -> list[Task]:
    """JSON-MIN and CSV repeat a task for each of its annotations, the latest first."""
    tasks: list[Task] = []
    seen: dict[str, Task] = {}
    for where, record in records:
        if isinstance(data := record.get("data"), dict):
            annotations = _objects(record.get("annotations") or record.get("completions"))
            kept = [a for a in annotations if not (a.get("was_cancelled") or a.get("skipped"))]
            ids = ids_in(data) | ({"id": record["id"]} if "id" in record else {})
            tasks.append(Task(where, data, ids, kept, _objects(record.get("predictions"))))
            continue
        data = {key: value for key, value in record.items() if key not in BOOKKEEPING}
        ids = ids_in(data) | ({"id": record["id"]} if "id" in record else {})
        name = repr([record.get("id", where), *(data.get(key) for key in TEXT_KEYS)])
        if name not in seen:
            tasks.append(seen.setdefault(name, Task(where, data, ids, [], [])))
        result = [{"value": value} for values in data.values() for value in _objects(values)]
        if result or record.get("annotation_id") not in (None, ""):
            seen[name].annotations.insert(0, record | {"result": result})
    return tasks


def _objects(value: object) -> list[Record]:
    """An export may list the ids of a task's predictions in place of the predictions."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text_key(tasks: Sequence[Task]) -> str:
    """A project names its text as it likes. Failing a usual name, take the field with the most text."""
    sizes = Counter[str]()
    for task in tasks:
        sizes.update({key: len(value) for key, value in task.data.items() if isinstance(value, str)})
    return next((key for key in TEXT_KEYS if key in sizes), max(sizes, key=sizes.__getitem__, default=""))


def _rank(annotation: Record) -> tuple[bool, str]:
    changed = annotation.get("updated_at") or annotation.get("created_at") or ""
    return bool(annotation.get("ground_truth")), str(changed)


def _spans(annotation: Record, where: str) -> list[Record]:
    """Choices, relations and comments are results too. None of them has both offsets and labels."""
    spans = []
    for result in _objects(annotation.get("result")):
        value = result.get("value")
        if isinstance(value, dict) and "startoffset" in value:
            raise UserError(f"{where}: the spans point into HTML or paragraphs. Annotate with a <Text> tag.")
        if isinstance(value, dict) and value.get("labels") and value.keys() & {"start", "end"}:
            spans.append(value | {"score": result["score"]} if "score" in result else value)
    return spans


def write(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    """Write one JSON array, with a task on each line."""

    def pieces() -> Iterator[str]:
        yield "["
        for number, answer in enumerate(answers):
            yield (",\n" if number else "\n") + json.dumps(_task(*answer), ensure_ascii=False)
        yield "\n]\n"

    write_text(path, pieces(), ".json")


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
