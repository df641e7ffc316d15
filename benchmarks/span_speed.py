"""Time a run of span_tagger against bert_tagger on its encoder, and trace its memory on longer texts.

OMP_NUM_THREADS=1 python -m benchmarks.span_speed runs/runne
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from baselines.core.interfaces import Learner
from baselines.core.run import Run
from baselines.engine.batching import epoch_batches
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.ner.models.bert_tagger import BertTagger
from baselines.ner.models.span_tagger.baseline import SpanTagger
from baselines.ner.spans import Document
from baselines.workflows.support.command import Command
from benchmarks.timing import spread


def cpu_seconds(work: Callable[[], object]) -> float:
    """Unlike the clock, this leaves out the other jobs of a busy machine."""
    started = time.process_time()
    work()
    return time.process_time() - started


def compare(name: str, flat: Callable[[], object], spans: Callable[[], object], rounds: int) -> None:
    pairs = [(cpu_seconds(flat), cpu_seconds(spans)) for _ in range(rounds + 1)][1:]  # the first warms up
    print(f"{name}: span_tagger has {spread([a / b for a, b in pairs])} of bert_tagger's speed")


def one_epoch(learner: Learner, batch_size: int) -> None:
    for batch in epoch_batches(learner.lengths, batch_size, seed=0, epoch=0):
        learner.step(batch, 0)  # at this rate the work is the same, and the weights stay


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", help="a run of span_tagger on dataset=runne")
    parser.add_argument("--documents", type=int, default=6)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    command = Command(
        "train",
        [
            "task=ner",
            "baseline=bert_tagger",
            "dataset=runne",
        ],
    )
    every = command.datasets[0].read("train")
    train, runtime = every.select(every.inputs[: options.documents]), Runtime("cpu", alone=True)
    settings, model = TrainerSettings(**command.config["trainer"]), Run.open(options.run).model
    flat, spans = BertTagger(str(model)), SpanTagger(str(model))
    flat.prepare(every)
    spans.load(model)
    flat.splitter = spans.splitter

    print(f"CPU time in {runtime.precision}, on {options.documents} documents")
    epochs = [
        partial(one_epoch, t.learner(train, runtime, settings), settings.batch_size) for t in (flat, spans)
    ]
    compare("Training", epochs[0], epochs[1], options.rounds)
    answers = [partial(tagger.predict, train.inputs, runtime) for tagger in (flat, spans)]
    compare("Prediction", answers[0], answers[1], options.rounds)

    text = "\n\n".join(document.text for document in every.inputs)
    for length in (20_000, 40_000, 80_000):
        tracemalloc.start()  # it does not see tensors, whose sizes depend on the batch alone
        spans.predict([Document("1", text[:length])], runtime)
        print(f"{length:,} characters: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB at the peak")
        tracemalloc.stop()


if __name__ == "__main__":
    main()
