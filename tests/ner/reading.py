"""Writing small files, and reading them as a user sees them."""

import json
from pathlib import Path

from baselines.ner.task import NerTask

TASK = NerTask("ner")


def write(name, content):
    """Write text as it is, and records as JSON Lines."""
    if not isinstance(content, str):
        content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8", newline="")
    return path


def named(documents, spans):
    return {d.id: [(d.text[start:stop], type) for start, stop, type in spans[d.id]] for d in documents}


def gold(path, task=TASK):
    examples = task.read_examples(Path(path))
    return named(examples.inputs, examples.gold)


def predicted(path, gold_path):
    documents = TASK.read_examples(Path(gold_path)).inputs
    return named(documents, TASK.read_predictions(Path(path), documents))


def texts(path):
    return {document.id: document.text for document in TASK.stream_inputs(Path(path))}
