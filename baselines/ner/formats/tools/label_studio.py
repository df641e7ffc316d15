"""Label Studio: its JSON, JSON-MIN and CSV exports, and pre-annotations for it to import."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files import offsets
from baselines.core.records import Record
from baselines.core.writing import write_text
from baselines.ner.formats.entries import TEXT_KEYS, Entry, Role, ids_in
from baselines.ner.formats.jsonl import span_records
from baselines.ner.spans import Document, Spans

WIDTHS = (offsets.code_points, offsets.utf16_units)  # it depends on the version
BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
AUTHOR_KEYS = ("completed_by", "annotator", "model_version")
CONTROL = {"from_name": "label", "to_name": "text", "type": "labels"}  # as in its template for NER
UPLOAD = re.compile(r"/data/(upload|local-files)/.+")
URL = re.compile(r"(https?|s3|gs|azure-blob)://\S+")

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
    takes_predictions = role == "predictions" and any(task.predictions for task in tasks)
    if role == "predictions" and not takes_predictions:
        log.info("%s has no predictions, so its annotations stand for them.", path)
    kind = "predictions" if takes_predictions else "annotations"
    key = _text_key(tasks, _targets(tasks, kind, role, path))
    _require_texts(tasks, key)
    if role != "inputs" and (several := sum(len(getattr(task, kind)) > 1 for task in tasks)):
        log.warning(
            "%s: %d tasks have several %s. Each task's ground truth is read, or else its latest.",
            *(path, several, kind),
        )
    for task in tasks:
        chosen = max(reversed(getattr(task, kind)), key=_rank, default=None)
        if chosen and role != "inputs":
            _require_one_answer(chosen, getattr(task, kind), kind, task.where)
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
            tasks.append(Task(where, data, _ids(record, data), kept, _objects(record.get("predictions"))))
            continue
        data = {key: value for key, value in record.items() if key not in BOOKKEEPING}
        name = repr([record.get("id", where), *(data.get(key) for key in TEXT_KEYS)])
        if name not in seen:
            tasks.append(seen.setdefault(name, Task(where, data, _ids(record, data), [], [])))
        result = [{"value": value} for values in data.values() for value in _objects(values)]
        if result or record.get("annotation_id") not in (None, ""):
            seen[name].annotations.insert(0, record | {"result": result})
    return tasks


def _ids(record: Record, data: Record) -> dict[str, object]:
    return ids_in(data) | ({"id": record["id"]} if "id" in record else {})


def _objects(value: object) -> list[Record]:
    """An export may list the ids of a task's predictions in place of the predictions."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _targets(tasks: Sequence[Task], kind: str, role: Role, path: Path) -> list[str]:
    """Name the <Text> tag that the spans point into. It is usually named after its field."""
    results = (result for task in tasks for own in getattr(task, kind) for result in _span_results(own))
    names = sorted({str(result["to_name"]) for result in results if "to_name" in result})
    if len(names) > 1 and role != "inputs":
        raise UserError(
            f"{path}: the spans point into several texts of a task: {some(names)}. "
            "A document has one text, so keep the spans of only one to_name in each file."
        )
    return names if len(names) == 1 else []


def _text_key(tasks: Sequence[Task], targets: Sequence[str]) -> str:
    """A project names its text as it likes. Failing a known name, take the field with the most text."""
    sizes = Counter[str]()
    for task in tasks:
        sizes.update({key: len(value) for key, value in task.data.items() if isinstance(value, str)})
    known = (key for key in (*map(str.lower, targets), *TEXT_KEYS) if key in sizes)
    return next(known, max(sizes, key=sizes.__getitem__, default=""))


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
