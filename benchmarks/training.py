"""Time an epoch over a fixed set of examples, by our learner and by transformers.Trainer."""

import math
import statistics
from functools import partial
from itertools import count

import torch
from safetensors import safe_open

from baselines.engine.batching import epoch_batches
from baselines.engine.settings import TrainerSettings
from benchmarks import trainer
from benchmarks.materials import EXPERIMENTS, Materials, arguments, prepared
from benchmarks.timing import OURS, Work, race

EXAMPLES = {"ner": 10, "t5": 64}  # documents, and comments with all their references
DEFAULT, TUNED, COMPILED = "Trainer", "Trainer, tuned", "Trainer, tuned and compiled"


def ours(materials: Materials, compile: bool = False) -> Work:
    settings = TrainerSettings(**materials.config["trainer"] | {"compile": compile})
    runtime, steps = materials.runtime(), count(1)
    learner = materials.baseline().learner(materials.examples, runtime, settings)

    def epoch() -> tuple[int, float]:
        losses = []
        for batch in epoch_batches(learner.lengths, settings.batch_size, seed=0, epoch=0):
            runtime.reseed(0, next(steps))
            losses.append(learner.step(batch, settings.learning_rate)["loss"])
        return sum(learner.lengths), statistics.mean(map(float, losses))

    return epoch


def theirs(materials: Materials, *, tuned: bool, compile: bool = False) -> Work:
    """Tuned, it gets the items sorted: `group_by_length` does no better, and on so few it does nothing."""
    items, options = trainer.encode(materials), {}
    if tuned:
        items.sort(key=lambda item: -trainer.length(item, materials))
        options = {"train_sampling_strategy": "sequential", "logging_nan_inf_filter": False}
        options |= {"torch_compile": compile, "accelerator_config": {"non_blocking": True}}
    peer = trainer.build_trainer(materials, items, **options)
    return lambda: (sum(trainer.length(item, materials) for item in items), peer.train().training_loss)


def flops_per_token(materials: Materials) -> float:
    """Six for each weight of a matrix that a token passes. In T5, a token passes one of the two halves."""
    with safe_open(materials.model / "model.safetensors", "pt") as file:
        names = file.keys()
        shapes = [file.get_slice(name).get_shape() for name in names if "embeddings" not in name]
    halves = 1 if materials.config["task"]["name"] == "ner" else 2
    return 6 * sum(math.prod(shape) for shape in shapes if len(shape) == 2) / halves


def peak_flops(materials: Materials) -> Work:
    """A large product of matrices, which is the most that the device does in this precision."""
    size = 2048 if materials.device == "cpu" else 8192
    matrix = torch.randn(size, size, device=materials.device)
    matrix = matrix.bfloat16() if materials.precision == "bf16" else matrix
    return lambda: sum(2 * size**3 * bool(product.numel()) for product in [matrix @ matrix])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--compile", action="store_true", help="also time both sides under torch.compile")
    options = parser.parse_args()
    for kind in [options.only] if options.only else EXPERIMENTS:
        with prepared(kind, "train", EXAMPLES[kind], options, "trainer.max_grad_norm=1") as materials:
            ways = {
                OURS: partial(ours, materials),
                DEFAULT: partial(theirs, materials, tuned=False),
                TUNED: partial(theirs, materials, tuned=True),
            }
            if options.compile:
                del ways[DEFAULT], ways[TUNED]
                ways[COMPILED] = partial(theirs, materials, tuned=True, compile=True)
            outcome = race(ways, options.rounds)
        for name, (tokens, _) in outcome.results.items():
            ratio = "" if name == OURS else f"; ours is {outcome.ratio(OURS, name)} times as fast"
            print(f"  {name}: {tokens} tokens, {outcome.rate(name, tokens)} a second{ratio}", flush=True)


if __name__ == "__main__":
    main()
