"""Measure the peak memory and the speed of training, with and without gradient checkpointing and LoRA."""

from functools import partial
from typing import Any

import torch

from baselines.workflows.training import provenance
from benchmarks import training
from benchmarks.materials import EXPERIMENTS, Materials, arguments, prepared, share_imports
from benchmarks.timing import Work, race

PLAIN = "all weights"
WAYS: dict[str, dict[str, Any]] = {
    PLAIN: {},
    "with checkpointing": {"gradient_checkpointing": True},
    "LoRA of rank 8": {"lora_rank": 8},
    "LoRA with checkpointing": {"lora_rank": 8, "gradient_checkpointing": True},
}


def watched(materials: Materials, settings: dict[str, Any]) -> Work:
    """On a GPU the peak is of the tensors there, and on a CPU of the whole process."""
    epoch = training.ours(materials, **settings)

    def work() -> tuple[int, float]:
        tokens, _ = epoch()
        if materials.device.startswith("cuda"):
            return tokens, torch.cuda.max_memory_allocated(materials.device) / 1e6
        return tokens, provenance.peak_memory()["peak_memory_mb"]

    return work


def main() -> None:
    options = arguments(__doc__).parse_args()
    share_imports()
    for kind in [options.only] if options.only else EXPERIMENTS:
        with prepared(kind, "train", training.EXAMPLES[kind], options) as materials:
            ways = {name: partial(watched, materials, settings) for name, settings in WAYS.items()}
            outcome = race(ways, options.rounds, warm_up=False)
            for name, (tokens, peak_mb) in outcome.results.items():
                speed = f"{outcome.rate(name, tokens)} tokens a second"
                ratio = "" if name == PLAIN else f", {outcome.ratio(name, PLAIN)} times as fast"
                print(f"  {name}: {peak_mb:,.0f} MB at the peak; {speed}{ratio}")


if __name__ == "__main__":
    main()
