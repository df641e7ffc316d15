"""Time AdaGram beside gensim's hierarchical skip-gram, and see how its memory grows with the corpus.

python -m benchmarks.adagram_cost corpora:ruslit
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil

from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.core.interfaces import Examples
from baselines.corpora.corpus import LINE_END, Corpus, load_corpus
from baselines.corpora.vectors.skip_gram import skip_gram
from baselines.engine.batching import chunks
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.wsi.models.adagram.learner import STRETCH_TOKENS

ROUNDS = 3
STRETCHES_PER_ROUND = 384
SIZE, WINDOW = 100, 5


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def lines_of(corpus: Corpus, stretches: range) -> list[list[str]]:
    """gensim gets its text in memory, so that reading does not slow it."""
    lines: list[list[str]] = [[]]
    for token in corpus.tokens[stretches.start * STRETCH_TOKENS : stretches.stop * STRETCH_TOKENS].tolist():
        if token == LINE_END:
            lines.append([])
        else:
            lines[-1].append(corpus.words[token])
    return lines


def speed(overrides: list[str], corpus: Corpus) -> dict[str, object]:
    """Both learn the same words with the same tree, window and threads, in turn. Round 0 only warms up."""
    equal = [f"baseline.size={SIZE}", f"baseline.window={WINDOW}", "baseline.subsample=0"]
    config = configure("train", [*overrides, *equal], {})
    runtime, settings = Runtime("cpu", "fp32"), TrainerSettings(**config["trainer"])
    adagram = build(config["baseline"])
    adagram.prepare(Examples([]))
    learner = adagram.learner(Examples([]), runtime, settings)
    options = {"hs": 1, "negative": 0, "sample": 0, "shrink_windows": False}
    gensim = skip_gram(corpus, epochs=0, vector_size=SIZE, window=WINDOW, **options)

    def take_steps(stretches: range) -> None:
        for batch in chunks(stretches, settings.batch_size):
            learner.step(batch, settings.learning_rate)

    rates: dict[str, list[float]] = {
        "adagram_words_per_second": [],
        "gensim_words_per_second": [],
        "ratio": [],
    }
    size = min(STRETCHES_PER_ROUND, len(learner.lengths) // (ROUNDS + 1))
    for number in range(ROUNDS + 1):
        stretches = range(number * size, (number + 1) * size)
        lines = lines_of(corpus, stretches)
        words = sum(map(len, lines))
        ours = words / seconds(partial(take_steps, stretches))
        theirs = words / seconds(partial(gensim.train, lines, total_words=words, epochs=1))
        for values, value in zip(rates.values(), (ours, theirs, ours / theirs), strict=True):
            values += [round(value, 2)] if number else []
    spread = {key: {"median": statistics.median(v), "min": min(v), "max": max(v)} for key, v in rates.items()}
    return {"device": runtime.describe(), **spread}


def peak_megabytes(overrides: list[str], words: int) -> int:
    """Watch a fresh process encode the start of the corpus and train an epoch. Mapped files do not count."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "baselines", "train", *overrides, "trainer.epochs=1"]
        command += [f"baseline.max_corpus_words={words}", f"run_dir={scratch}/run"]
        process = psutil.Popen(command, env=os.environ | {"XDG_CACHE_HOME": scratch}, stdout=sys.stderr)
        peak = 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                peak = max(peak, memory.rss - memory.shared)
            time.sleep(0.02)
    if process.returncode:
        sys.exit("Training failed.")
    return peak >> 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    source = parser.parse_args().corpus
    overrides = ["experiment=wsi-adagram-ruslit", "dataset=sample", f"corpus={source}", "device=cpu"]
    baseline = configure("train", overrides, {})["baseline"]
    corpus = load_corpus(source, lemmas=baseline["lemmas"], min_count=baseline["min_count"], max_words=None)
    figures, words = speed(overrides, corpus), int(corpus.counts.sum())
    figures["peak_megabytes_by_words"] = {n: peak_megabytes(overrides, n) for n in (words // 10, words)}
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
