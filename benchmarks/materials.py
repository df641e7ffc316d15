"""What a benchmark runs on: the recorded experiments' models and data, or generated ones."""

import argparse
import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from baselines.config.composition import configure
from baselines.config.nodes import Node, build
from baselines.core.interfaces import Examples
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime
from baselines.workflows.training import provenance
from benchmarks import generated, timing

EXPERIMENTS = {"ner": "ner-collection5", "t5": "detox-t5-paradetox"}
GENERATORS = {"ner": (generated.bert, generated.TINY_BERT), "t5": (generated.t5, generated.TINY_T5)}
GPU_SCALE = 16  # times a CPU's batch sizes, with four times as many batches

os.environ["USE_HUB_KERNELS"] = "0"  # transformers' side would download some on CUDA, and ours does not


@dataclass(frozen=True)
class Materials:
    config: Node
    examples: Examples[Any, Any]
    model: Path  # prepared and saved, so that every way starts from the same weights
    device: str
    precision: str

    def baseline(self) -> Any:
        baseline = build(self.config["baseline"])
        baseline.load(self.model)
        return baseline

    def runtime(self) -> Runtime:
        return Runtime(self.device, self.precision)

    @property
    def dtype(self) -> torch.dtype:
        return {"bf16": torch.bfloat16, "fp16": torch.float16}.get(self.precision, torch.float32)


def share_imports() -> None:
    models = [f"transformers.models.{name}.modeling_{name}" for name in ("bert", "t5")]
    timing.import_once(
        ["benchmarks.trainer", "transformers.trainer", "transformers.pipelines", "peft", *models]
    )


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--generated", action="store_true", help="need no network and no data")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--precision", default="auto", choices=["auto", "bf16", "fp16", "fp32"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--fraction", type=float, default=1, help="of the usual number of examples")
    parser.add_argument("--only", choices=EXPERIMENTS)
    return parser


@contextmanager
def prepared(
    kind: str, split: str, count: int, options: argparse.Namespace, *more: str
) -> Iterator[Materials]:
    """Yield the first `count` examples of a split, and say what they will run on."""
    runtime = Runtime(options.device, options.precision)
    if kind == "t5" and runtime.precision == "fp16":  # neither side could run it so
        runtime = Runtime(options.device, "fp32")
    config = configure("train", [f"experiment={EXPERIMENTS[kind]}", "trainer.quick_dropout=true", *more], {})
    scale = GPU_SCALE if runtime.device.type == "cuda" else 1
    config["trainer"]["batch_size"] *= scale
    config["baseline"]["predict_batch_size"] *= scale
    count = math.ceil(count * options.fraction * (4 * scale if scale > 1 else 1))
    is_rehearsal = options.generated and scale == 1  # on a CPU, that only checks that the benchmarks run
    made_up = "a tiny model, to rehearse" if is_rehearsal else "random weights, generated text"
    name = made_up if options.generated else config["baseline"]["model"]
    with tempfile.TemporaryDirectory() as scratch, pretrained.quiet():
        examples: Examples[Any, Any]
        if options.generated:
            make, tiny = GENERATORS[kind]
            source = make(Path(scratch, "source"), **tiny if is_rehearsal else {})
            config["baseline"] |= {"model": source, "revision": None}
            examples = generated.documents(count) if kind == "ner" else generated.comments(count)
        else:
            whole = build(config["dataset"]).read(split)
            examples = whole.select(whole.inputs[:count])
        _save_prepared(config, examples, model := Path(scratch, "model"))
        print(f"\n{kind}: {name}; {provenance.hardware(runtime.describe())}", flush=True)
        yield Materials(dict(config), examples, model, str(runtime.device), runtime.precision)


def _save_prepared(config: Node, examples: Examples[Any, Any], folder: Path) -> None:
    torch.manual_seed(0)
    baseline = build(config["baseline"])
    baseline.prepare(examples)
    baseline.save(folder)
