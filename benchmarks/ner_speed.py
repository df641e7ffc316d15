"""Time the NER tagger's training steps and predictions on Collection5, and print the figures as JSON.

Arguments are overrides, as for train.py: `python benchmarks/ner_speed.py precision=fp32`.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable

from baselines.engine.batching import batches_after
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.workflows.config import build, configure
from baselines.workflows.data import read_split

ROUNDS = 3
STEPS_PER_ROUND = 4
DOCUMENTS_PER_ROUND = 20


def per_second(work: Callable[[], int]) -> dict[str, float]:
    """`work` gives the number of units that it did. Its first call only warms up."""
    work()
    rates = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        rates.append(round(work() / (time.perf_counter() - started), 2))
    return {"median": statistics.median(rates), "min": min(rates), "max": max(rates)}


def main() -> None:
    config = configure("train", ["experiment=ner-collection5", *sys.argv[1:]], {})
    runtime = Runtime(config["device"], config["precision"])
    settings = TrainerSettings(**config["trainer"])
    train = read_split(config, "train").examples
    documents = read_split(config, "dev").examples.inputs[:DOCUMENTS_PER_ROUND]
    tagger = build(config["baseline"])
    tagger.prepare(train)
    learner = tagger.learner(train, runtime, settings)
    batches = batches_after(0, learner.lengths, settings.batch_size, config["seed"])

    def take_steps() -> int:
        subwords = 0
        for _ in range(STEPS_PER_ROUND):
            batch = next(batches)
            learner.step(batch, settings.learning_rate)  # reading the loss waits for a GPU
            subwords += sum(learner.lengths[item] for item in batch)
        return subwords

    figures = {
        "model": config["baseline"]["model"],
        "device": runtime.describe(),
        "training_subwords_per_second": per_second(take_steps),
        "prediction_documents_per_second": per_second(lambda: len(tagger.predict(documents, runtime))),
        "characters_per_document": round(statistics.mean(len(document.text) for document in documents)),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
