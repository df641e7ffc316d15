"""Time `predict` and `evaluate` on a generated file and on ten times as much, and give their peak memory.

The models are tiny, so that our own reading, batching and writing have most to do with the figures.
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from baselines import cli, workflows
from baselines.core.interfaces import Examples
from baselines.core.writing import write_jsonl
from baselines.engine.pretrained import quiet
from baselines.linking import records
from baselines.linking.keys import key
from baselines.workflows import provenance
from baselines.workflows.composition import configure
from baselines.workflows.config import build
from baselines.wsi.contexts import Context
from benchmarks import generated
from benchmarks.timing import Work, race, spread

CONTEXTS_PER_WORD = 20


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


# task -> its baseline, what makes its examples, and the smaller number of them
CASES: dict[str, tuple[str, Callable[[int], Examples[Any, Any]], int]] = {
    "ner": ("bert_tagger", partial(generated.documents, sentences=1), 1000),
    "wsi": ("bert_clustering", contexts, 1000),
    "linking": ("candidate_ranker", posts, 1000),
    "detox": ("edit_tagger", generated.comments, 1000),
}


def command(*arguments: str) -> Work:
    def work() -> float:
        if arguments[0] == "predict":
            cli.main(argv=arguments)  # the function would keep every answer
        else:
            workflows.evaluate(*arguments[1:])
        return provenance.peak_memory()["peak_memory_mb"]

    return work


def measure(name: str, folder: Path, options: argparse.Namespace) -> None:
    baseline, make, count = CASES[name]
    task, sizes = build(configure("predict", [f"task={name}"], {})["task"]), (count, 10 * count)
    files = {size: folder / f"{size}.{task.examples_suffix}" for size in (100, *sizes)}
    for size, file in files.items():
        task.write_examples(file, make(size))
    write_jsonl(folder / "kb.jsonl", ({"id": name, "name": name} for name in names()))
    run = workflows.train(
        *(f"task={name}", f"baseline={baseline}", "trainer.max_steps=2", f"device={options.device}"),
        baseline={"model": generated.bert(folder / "model", **generated.TINY_BERT)},
        train_file=files[100],
        kb=folder / "kb.jsonl" if task.needs_base else None,
        run_dir=folder / "run",
    )
    ways = {}
    for size in sizes:
        output = folder / f"answers-{size}.{task.formats[0]}"
        predict = (f"run={run}", f"input={files[size]}", f"output={output}", f"device={options.device}")
        score = (f"task={name}", f"gold={files[size]}", f"predictions={output}")
        ways[f"predict {size}"] = partial(command, "predict", *predict)
        ways[f"score {size}"] = partial(command, "evaluate", *score, *["metrics=chrf"] * (name == "detox"))
    outcome = race(ways, options.rounds)
    print(f"\n{name}, {baseline}: {sizes[0]:,} and {sizes[1]:,} inputs")
    for verb in ("predict", "score"):
        small, large = (f"{verb} {size}" for size in sizes)
        seconds = " and ".join(spread(outcome.seconds[way]) for way in (small, large))
        print(f"  To {verb}: {seconds} seconds, {outcome.ratio(small, large)} times")
    small_mb, large_mb = (outcome.results[f"predict {size}"] for size in sizes)
    print(
        f"  Peak memory to predict: {small_mb} and {large_mb} MB, {large_mb / small_mb:.2f} times", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for name in CASES:
        with tempfile.TemporaryDirectory() as scratch, quiet():
            measure(name, Path(scratch), options)


if __name__ == "__main__":
    main()
