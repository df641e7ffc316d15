"""Count the words that get one sense from their commonest sense's contexts, and what that costs in ARI.

python -m benchmarks.wsi_one_sense run=runs/senses [overrides, as for predict.py]
"""

import csv
import sys
import tempfile
from pathlib import Path
from statistics import mode

from baselines import workflows
from baselines.wsi.contexts import Context, by_word
from baselines.wsi.datasets import SHA256, Russe


def commonest_sense(name: str) -> list[list[Context]]:
    examples, groups = Russe(name).read("train"), []
    for group in by_word(examples.inputs).values():
        sense = mode(examples.gold[context.id] for context in group)
        groups.append([context for context in group if examples.gold[context.id] == sense])
    return groups


def count_unsplit(groups: list[list[Context]], system: list[str]) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        with (table := Path(scratch, "contexts.csv")).open("w", encoding="utf-8", newline="") as file:
            rows = [(c.id, c.word, c.positions, c.text) for group in groups for c in group]
            csv.writer(file).writerows([("context_id", "word", "positions", "context"), *rows])
        senses = workflows.predict(*system, input=table)
    return sum(len({senses[context.id] for context in group}) == 1 for group in groups)


def main(system: list[str]) -> None:
    print("data set: words with one sense, ARI, ARI with baseline.min_separation=0")
    for name in SHA256:
        groups = commonest_sense(name)
        scores = [
            workflows.evaluate(*system, *rule, gold=Russe(name).source("train").fetch())["scores"]["ari"]
            for rule in ([], ["baseline.min_separation=0"])
        ]
        print(f"{name}: {count_unsplit(groups, system)} of {len(groups)}, {scores[0]:.3f}, {scores[1]:.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
