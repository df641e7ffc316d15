"""Train a small model with our learner and with transformers.Trainer, and score both on dev.

Both start from the same weights, and have the same examples, steps and optimiser settings.
"""

from dataclasses import replace
from typing import Any

from baselines.config.nodes import build
from baselines.core.evaluation import Evaluation
from baselines.engine.batching import batches_after
from baselines.engine.settings import TrainerSettings
from benchmarks import trainer
from benchmarks.materials import EXPERIMENTS, Materials, arguments, prepared

SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The examples to learn from, the steps, and the other settings
RECIPES = {
    "ner": (400, 160, [f"baseline.model={SMALL_ENCODER}", "trainer.learning_rate=2e-4"]),
    "t5": (600, 60, ["trainer.max_grad_norm=1"]),
}
DEV_EXAMPLES = {"ner": 100, "t5": 256}
TRAINER_SEED = 42  # its default


def train_ours(materials: Materials, settings: TrainerSettings, steps: int, seed: int) -> Any:
    baseline, runtime = materials.baseline(), materials.runtime()
    learner = baseline.learner(materials.examples, runtime, settings)
    batches = batches_after(0, learner.lengths, settings.batch_size, seed)
    for step in range(1, steps + 1):
        runtime.reseed(seed, step)
        learner.step(next(batches), settings.rate_at(step, steps))
    return baseline


def train_theirs(materials: Materials, settings: TrainerSettings, steps: int, seed: int) -> Any:
    shared = {"warmup_steps": settings.warmup_fraction, "weight_decay": settings.weight_decay}
    shared |= {"seed": TRAINER_SEED + seed}
    peer = trainer.build_trainer(materials, trainer.encode(materials), max_steps=steps, **shared)
    peer.train()
    peer.save_model(str(folder := materials.model.with_name("trained")))
    return replace(materials, model=folder).baseline()


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="added to each side's default seed")
    options = parser.parse_args()
    for kind in [options.only] if options.only else EXPERIMENTS:
        count, steps, more = RECIPES[kind]
        with prepared(kind, "train", count, options, *more) as materials:
            settings, task = TrainerSettings(**materials.config["trainer"]), build(materials.config["task"])
            dev = build(materials.config["dataset"]).read("dev")
            dev = dev.select(dev.inputs[: DEV_EXAMPLES[kind]])
            for name, train in (("ours", train_ours), ("Trainer", train_theirs)):
                baseline = train(materials, settings, steps, options.seed)
                predictions = materials.runtime().predict(task, baseline, dev.inputs)
                score = Evaluation(task, dev, predictions).scores[task.metric.main]
                print(f"  {name}: dev {task.metric.main} {score:.4f} after {steps} steps", flush=True)


if __name__ == "__main__":
    main()
