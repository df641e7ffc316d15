"""Time our scoring against the organisers' way on the same models, and print the figures as JSON.

Arguments are overrides, as for evaluate.py. The default models are those of `make scorers`.
Their way: batches of 32 in file order, and both sides read for every file. Loading is timed for neither.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoModelForSequenceClassification

from baselines.core.downloads.sources import Remote
from baselines.detox.comments import Comments
from baselines.detox.datasets import RUSSE
from baselines.detox.scorers.curves import FACTORS
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import AnyTask, read_split

ROUNDS = int(os.environ.get("ROUNDS", 3))
TOLERANCE = 1e-4  # for each score of each sentence
FILES = {
    "first_file": Remote(
        *RUSSE,
        "data/output/t5_base_10000_dev.txt",
        "7e090fb33b8503cc8173273a815d98d3c68fc66b02f0fc9593993ef2098026ee",
    ),
    "later_file": Remote(
        *RUSSE,
        "data/output/delete_dev.txt",
        "ab015ead89788ac56421d5d12fc80cc813cd5b0308eab89343b9ada1833ce481",
    ),
}
Table = NDArray[np.float64]  # (sentences, factors)


class Organisers:
    def __init__(self, protocol: Mapping[str, Any], device: torch.device) -> None:
        self._models = {}
        for factor in FACTORS:
            name, revision = protocol[factor]["model"], protocol[factor]["revision"]
            name = Path(name, "model") if Path(name, "run.json").is_file() else name
            kind = AutoModel if factor == "sim" else AutoModelForSequenceClassification
            model = pretrained.load_model(kind, name, revision).to(device).eval()
            self._models[factor] = model, pretrained.load_tokenizer(name, revision)

    def score(self, examples: Comments, predictions: Mapping[str, str]) -> Table:
        sources = [comment.text for comment in examples.inputs]
        outputs = [predictions[comment.id] for comment in examples.inputs]
        sta = 0.9 * self._read("sta", outputs)[:, 0] + 0.1
        sim = 1.5 * torch.cosine_similarity(self._read("sim", sources), self._read("sim", outputs)) - 0.5
        fl = 1 + 1.15 * (self._read("fl", outputs) - self._read("fl", sources))[:, 1]
        return torch.stack([sta, sim, fl], 1).clamp(0, 1).double().numpy()

    @torch.no_grad()
    def _read(self, factor: str, texts: list[str]) -> torch.Tensor:
        model, tokenizer = self._models[factor]
        rows = []
        for start in range(0, len(texts), 32):
            batch = tokenizer(
                texts[start : start + 32], padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            output = model(**batch.to(model.device))
            rows.append(output.pooler_output if factor == "sim" else output.logits.softmax(1))
        return torch.cat(rows).cpu()


def ours(task: AnyTask, examples: Comments, predictions: Mapping[str, str]) -> Table:
    rows = task.metric.statistics(examples, predictions).values()
    return np.array([[row[factor] for factor in FACTORS] for row in rows])


def timed(work: Callable[[], Table]) -> tuple[float, Table]:
    started = time.perf_counter()
    table = work()
    return time.perf_counter() - started, table


def main() -> None:
    command = Command("evaluate", ["task=detox", "protocol=local", "metrics=j", *sys.argv[1:]])
    config = command.config
    runtime = Runtime(config["device"], "fp32")
    task, examples = command.task, read_split(command, "dev").examples
    task.metric.load()
    ways: dict[str, Callable[..., Table]] = {
        "organisers": Organisers(config["protocol"], runtime.device).score,
        "ours": partial(ours, task),
    }
    files = {name: task.read_predictions(file.fetch(), examples.inputs) for name, file in FILES.items()}
    seconds: dict[str, dict[str, list[float]]] = {name: {way: [] for way in ways} for name in files}
    difference = 0.0
    for number in range(ROUNDS):
        with (
            tempfile.TemporaryDirectory() as empty,
            patch("baselines.detox.scorers.judge.cache_folder", partial(Path, empty)),
        ):
            for score in ways.values():  # warms up; these are other sources, so it fills no cache
                score(examples.select(examples.inputs[:8]), files["first_file"])
            for name, predictions in files.items():
                tables = []
                for way in sorted(ways, reverse=bool(number % 2)):
                    time_taken, table = timed(partial(ways[way], examples, predictions))
                    seconds[name][way].append(round(time_taken, 2))
                    tables.append(table)
                difference = max(difference, float(np.abs(tables[0] - tables[1]).max()))
    figures = {
        "signature": task.metric.signature,
        "device": runtime.describe(),
        "largest_difference": difference,
    }
    for name, times in seconds.items():
        ratios = [round(a / b, 2) for a, b in zip(times["organisers"], times["ours"], strict=True)]
        figures[name] = {
            "seconds": times,
            "ratio": statistics.median(ratios),
            "range": [min(ratios), max(ratios)],
        }
    print(json.dumps(figures, indent=2))
    if difference > TOLERANCE:
        sys.exit("The two ways gave different scores.")


if __name__ == "__main__":
    main()
