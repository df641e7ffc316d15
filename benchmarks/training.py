"""Time an epoch over a fixed set of examples, by our learner and by transformers.Trainer."""

import argparse
import math
import statistics
import timeit
from functools import partial
from itertools import count
from typing import Any

import torch
from safetensors import safe_open

from baselines.engine.batching import epoch_batches
from baselines.engine.settings import TrainerSettings
from benchmarks import trainer
from benchmarks.materials import EXPERIMENTS, Materials, arguments, prepared, share_imports
from benchmarks.timing import OURS, Work, race

EXAMPLES = {"ner": 8, "t5": 64}  # documents, and comments with all their references
WARM_UP_STEPS = 2
DEFAULT, TUNED, COMPILED = "Trainer", "Trainer, tuned", "Trainer, tuned and compiled"
OURS_COMPILED = "ours, compiled"


def ours(materials: Materials, **changes: Any) -> Work:
    settings = TrainerSettings(**materials.config["trainer"] | changes)
    runtime, steps = materials.runtime(), count(1)
    learner = materials.baseline().learner(materials.examples, runtime, settings)

    def epoch(limit: int | None = None) -> tuple[int, float]:
        losses = []
        for batch in epoch_batches(learner.lengths, settings.batch_size, seed=0, epoch=0)[:limit]:
            runtime.reseed(0, next(steps))
            losses.append(learner.step(batch, settings.learning_rate)["loss"])
        return sum(learner.lengths), statistics.mean(map(float, losses))

    epoch(None if settings.compile else WARM_UP_STEPS)
    return epoch


def theirs(materials: Materials, *, tuned: bool, compile: bool = False) -> Work:
    """Tuned, it gets the items sorted: `group_by_length` does no better, and on so few it does nothing."""
    items, options = trainer.encode(materials), dict[str, Any]()
    if tuned:
        items.sort(key=lambda item: -trainer.length(item, materials))
        options = {"train_sampling_strategy": "sequential", "logging_nan_inf_filter": False}
        options |= {
            "torch_compile": compile,
            "accelerator_config": {"non_blocking": materials.device != "cpu"},
        }
    peer = trainer.build_trainer(materials, items, max_steps=-1 if compile else WARM_UP_STEPS, **options)
    peer.train()
    peer.args.max_steps = -1
    return lambda: (sum(trainer.length(item, materials) for item in items), peer.train().training_loss)


def flops_per_token(materials: Materials) -> float:
    """Six for each weight of a matrix that a token passes. In T5, a token passes one of the two halves."""
    shapes = []
    for path in materials.model.glob("model*.safetensors"):
        with safe_open(path, "pt") as file:
            names = file.keys()
            shapes += [file.get_slice(name).get_shape() for name in names if "embeddings" not in name]
    halves = 1 if materials.config["task"]["name"] == "ner" else 2
    return 6 * sum(math.prod(shape) for shape in shapes if len(shape) == 2) / halves


def peak_flops(materials: Materials) -> float:
    """Time a large product of matrices, which is the most that the device does in this precision."""
    size = 2048 if materials.device == "cpu" else 8192
    matrix = torch.randn(size, size, device=materials.device, dtype=materials.dtype)
    return 2 * size**3 / min(timeit.repeat(lambda: (matrix @ matrix)[0, 0].item(), number=1, repeat=6))


def measure(materials: Materials, options: argparse.Namespace) -> None:
    ways = {OURS: partial(ours, materials)}
    if options.compile:
        ways[COMPILED] = partial(theirs, materials, tuned=True, compile=True)
        ways[OURS_COMPILED] = partial(ours, materials, compile=True)
    else:
        ways[DEFAULT] = partial(theirs, materials, tuned=False)
        ways[TUNED] = partial(theirs, materials, tuned=True)
    outcome = race(ways, options.rounds, warm_up=False)
    for name, (tokens, _) in outcome.results.items():
        ratio = "" if name == OURS else f"; ours is {outcome.ratio(OURS, name)} times as fast"
        print(f"  {name}: {tokens:,} tokens, {outcome.rate(name, tokens)} a second{ratio}")
    if options.compile:
        print(f"  With both compiled, ours is {outcome.ratio(OURS_COMPILED, COMPILED)} times as fast.")
    flops = flops_per_token(materials) * outcome.results[OURS][0] / statistics.median(outcome.seconds[OURS])
    peak = peak_flops(materials)
    print(
        f"  Ours does {flops / peak:.0%} of the device's measured peak of {peak / 1e12:.3g} TFLOP/s.",
        flush=True,
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--compile", action="store_true", help="time both sides under torch.compile")
    parser.add_argument("--examples", type=int, help="how many documents or comments")
    options = parser.parse_args()
    share_imports()
    for kind in [options.only] if options.only else EXPERIMENTS:
        size = options.examples or EXAMPLES[kind]
        with prepared(kind, "train", size, options, "trainer.max_grad_norm=1") as materials:
            measure(materials, options)


if __name__ == "__main__":
    main()
