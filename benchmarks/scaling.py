"""Time `predict` and `evaluate` on a generated file and on ten times as much, and give their peak memory.

The models are tiny, so that our own reading, batching and writing have most to do with the figures.
"""

import argparse
import logging
import random
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from baselines import cli, workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.core.interfaces import Examples
from baselines.core.writing import write_jsonl
from baselines.engine.models.pretrained import quiet
from baselines.linking import records
from baselines.linking.keys import key
from baselines.workflows.training import provenance
from baselines.wsi.contexts import Context
from benchmarks import generated
from benchmarks.timing import Work, race_cold, spread

CONTEXTS_PER_WORD = 20
FEW = 100  # inputs to train on, and to load the libraries with
SMALL, LARGE = SIZES = 500, 5000  # inputs; a streamed piece is the smaller


def names() -> list[str]:
    """The index holds a name's dictionary form, which the generated vocabulary must have too."""
    return list(islice((root for root in generated.ROOTS if key(root) == root), 300))


def contexts(count: int) -> Examples[Context, str]:
    """Ten times the input is ten times the words: clustering one word's contexts takes quadratic time."""
    chance, inputs = random.Random(0), []
    for number in range(count):
        word = generated.ROOTS[number // CONTEXTS_PER_WORD]
        inputs.append(Context(str(number), word, f"{word} {generated.sentence(chance, 8)}", f"0-{len(word)}"))
    return Examples(inputs, {context.id: chance.choice("12") for context in inputs})


def posts(count: int) -> Examples[records.Document, records.Links]:
    chance, choices, inputs, gold = random.Random(0), names(), [], {}
    for id in map(str, range(count)):
        name = chance.choice(choices)
        text = f"{name} {generated.sentence(chance, 8)}"
        inputs.append(records.Document(id, text, (records.Mention("1", 0, len(name)),)))
        gold[id] = {"1": records.Link(name)}
    return Examples(inputs, gold)


# task -> its baseline, and what makes its examples
CASES: dict[str, tuple[str, Callable[[int], Examples[Any, Any]]]] = {
    "ner": ("bert_tagger", partial(generated.documents, sentences=1)),
    "wsi": ("bert_clustering", contexts),
    "linking": ("candidate_ranker", posts),
    "detox": ("edit_tagger", generated.comments),
}


def command(warm_up: Sequence[str], arguments: Sequence[str]) -> Work:
    """Through the command line, since the function `predict` keeps every answer."""

    def work(arguments: Sequence[str]) -> float:
        with redirect_stdout(None):
            cli.main(argv=arguments)
        return provenance.peak_memory()["peak_memory_mb"]

    logging.disable()
    work(warm_up)
    return partial(work, arguments)


def measure(name: str, folder: Path, options: argparse.Namespace) -> None:
    baseline, make = CASES[name]
    task = build(configure("predict", [f"task={name}"], {})["task"])
    files = {size: folder / f"{size}.{task.examples_suffix}" for size in (FEW, *SIZES)}
    for size, file in files.items():
        task.write_examples(file, make(size))
    write_jsonl(folder / "kb.jsonl", ({"id": name, "name": name} for name in names()))
    run = workflows.train(
        *(f"task={name}", f"baseline={baseline}", "trainer.max_steps=2", f"device={options.device}"),
        baseline={"model": generated.bert(folder / "model", **generated.TINY_BERT)},
        train_file=files[FEW],
        **({"kb": folder / "kb.jsonl"} if name == "linking" else {}),
        run_dir=folder / "run",
    )
    commands = {}
    for size in files:
        output = folder / f"answers-{size}.{task.formats[0]}"
        predict = (f"run={run}", f"input={files[size]}", f"output={output}", f"device={options.device}")
        score = (f"task={name}", f"gold={files[size]}", f"predictions={output}")
        commands["predict", size] = ["predict", *predict, f"piece_size={SMALL}"]
        commands["score", size] = ["evaluate", *score, *["metrics=chrf"] * (name == "detox")]
    print(f"\n{name}, {baseline}: {SMALL:,} and {LARGE:,} inputs")
    for verb in ("predict", "score"):
        ways = {str(size): partial(command, commands[verb, FEW], commands[verb, size]) for size in SIZES}
        outcome = race_cold(ways, options.rounds)
        seconds = " and ".join(map(spread, outcome.seconds.values()))
        small, large = outcome.results.values()
        print(f"  To {verb}: {seconds} seconds, {outcome.ratio(*ways)} times")
        print(f"    Peak memory: {small} and {large} MB, {large / small:.2f} times", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    logging.disable()
    for name in CASES:
        with tempfile.TemporaryDirectory() as scratch, quiet():
            measure(name, Path(scratch), options)


if __name__ == "__main__":
    main()
