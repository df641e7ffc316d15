"""Writing small files, and reading them as a user sees them."""

import json
from pathlib import Path

from baselines.core.files.source import Source
from baselines.ner.task import NerTask

TASK = NerTask("ner", discontinuous=None)


def write(name, content):
    """Write text as it is, and records as JSON Lines."""
    if not isinstance(content, str):
        content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8", newline="")
    return path


def source(path, format=None, **columns):
    return Source.of(path, format=format, columns=columns)


def named(documents, spans):
    return {d.id: [(d.text[start:stop], type) for start, stop, type in spans[d.id]] for d in documents}


def gold(path, task=TASK):
    examples = task.read_examples(Source.of(path))
    return named(examples.inputs, examples.gold)


def predicted(path, gold_path):
    documents = TASK.read_examples(Source.of(gold_path)).inputs
    return named(documents, TASK.read_predictions(Source.of(path), documents))


def texts(path):
    return {document.id: document.text for document in TASK.stream_inputs(Source.of(path))}
