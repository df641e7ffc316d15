"""Time a served tagger with 16 clients against one, on loopback, and check its answers against `predict`."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import razdel
import urllib3

from baselines import workflows
from baselines.core.writing import write_jsonl
from baselines.workflows.support.command import Command
from benchmarks.timing import spread

CLIENTS = 16


class Timing(NamedTuple):
    rate: float  # sentences a second
    cpu_rate: float  # and a second of the server's CPU time, which a busy machine disturbs less
    answers: list[Any]


@contextmanager
def served(settings: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """Yield the server's address and its process."""
    command = [sys.executable, "-m", "baselines", "serve", "port=0", *settings]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                if address := re.search(r"^Serving .* at (http://\S+)", line):
                    yield address[1], psutil.Process(server.pid)
                    return
                print(line, end="", file=sys.stderr)
            sys.exit("The server did not start.")
        finally:
            server.terminate()


def ask(address: str, server: Any, sentences: Sequence[str], clients: int) -> Timing:
    """Each client posts one sentence at a time, and waits for its answer."""
    with urllib3.PoolManager(maxsize=clients, retries=False) as http, ThreadPoolExecutor(clients) as pool:
        started, used = time.perf_counter(), sum(server.cpu_times()[:2])
        replies = list(pool.map(lambda text: http.request("POST", address, json={"text": text}), sentences))
        seconds, used = time.perf_counter() - started, sum(server.cpu_times()[:2]) - used
    if failed := [reply.data.decode() for reply in replies if reply.status != 200]:
        sys.exit(failed[0])
    answers = [sorted((s["start"], s["stop"], s["type"]) for s in reply.json()) for reply in replies]
    return Timing(len(sentences) / seconds, len(sentences) / used, answers)


def predicted(settings: Sequence[str], sentences: Sequence[str]) -> list[Any]:
    with tempfile.TemporaryDirectory() as scratch:
        write_jsonl(file := Path(scratch, "inputs.jsonl"), ({"text": text} for text in sentences))
        return [sorted(map(tuple, spans)) for spans in workflows.predict(*settings, input=file).values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", help="a neural tagger's run; the sentences are the first of its data set")
    parser.add_argument("--sentences", type=int, default=96)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--precision", default="fp32")
    options = parser.parse_args()
    settings = [f"{key}={getattr(options, key)}" for key in ("run", "device", "precision")]
    dataset = Command("predict", settings).dataset or sys.exit("Name a run that has a named data set.")
    found = (s.text for d in dataset.read(dataset.default_split).inputs for s in razdel.sentenize(d.text))
    sentences = list(islice(found, options.sentences))
    # In bf16, the padding of predict's own batches can tip a close call.
    alone, batched = (
        predicted([*settings, *more], sentences) for more in (["baseline.predict_batch_size=1"], [])
    )

    timings: dict[int, list[Timing]] = {1: [], CLIENTS: []}
    with served(settings) as server:
        ask(*server, sentences[:CLIENTS], CLIENTS)  # to warm up
        for number in range(options.rounds):
            for clients in list(timings)[:: -1 if number % 2 else 1]:  # a shared machine's speed drifts
                timings[clients].append(ask(*server, sentences, clients))

    print(f"{len(sentences)} sentences of {dataset.name}, {sum(map(len, alone))} spans, {options.precision}")
    for name, clock in (("rate", "a second"), ("cpu_rate", "a second of CPU time")):
        one, many = ([getattr(timing, name) for timing in own] for own in timings.values())
        ratio = spread([b / a for a, b in zip(one, many, strict=True)])
        print(f"  Sentences {clock}: 1 client {spread(one)}; {CLIENTS} clients {spread(many)}; ratio {ratio}")
    every = [timing.answers for own in timings.values() for timing in own]
    for name, expected in (("one sentence at a time", alone), ("in its usual batches", batched)):
        wrong = sum(any(answers[n] != answer for answers in every) for n, answer in enumerate(expected))
        print(f"  Sentences that ever got another answer than from predict, {name}: {wrong}")
    sys.exit(any(answers != alone for answers in every))


if __name__ == "__main__":
    main()
