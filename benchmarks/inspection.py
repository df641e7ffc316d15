"""Measure `inspect` on generated data: its false alarms, and the recall and speed of its near duplicates.

python -m benchmarks.inspection
"""

import random
import time
from collections.abc import Iterable
from typing import Any

from baselines.core.interfaces import Examples, Task
from baselines.ner.spans import Document
from baselines.publishing.inspection import leaks, near
from baselines.publishing.inspection.duplicates import Texts

LETTERS = "абвгдежзиклмнопрстуфхцчшыэюя"
THRESHOLD = 0.7


class Plain(Task[Document, Any]):
    """A task with every optional hook at its default. It has no files."""

    read_inputs = read_examples = write_examples = read_predictions = write_predictions = show = review = None  # type: ignore[assignment]


TASK = Plain("plain")


def labelled(rows: Iterable[tuple[object, object]]) -> Examples[Document, Any]:
    gold = {str(id): label for id, label in rows}
    return Examples([Document(id, "") for id in gold], gold)


def false_alarms(size: int, classes: int, trials: int) -> float:
    """Give the share of files with random labels and ids that are said to give their gold away."""
    draw, flagged = random.Random(0), 0
    for _ in range(trials):
        ids = (f"{draw.choice('abc')}-{number}" for number in draw.sample(range(size), size))
        labels = draw.choices(range(classes), [1 / rank for rank in range(1, classes + 1)], k=size)
        flagged += bool(leaks.find(TASK, labelled(zip(ids, labels, strict=True))))
    return flagged / trials


def edited_texts(size: int) -> tuple[list[Document], list[Document]]:
    """Give texts of 20 words with Zipf's frequencies, and a copy of each with up to five words replaced."""
    draw = random.Random(0)
    words = ["".join(draw.choices(LETTERS, k=draw.randint(2, 9))) for _ in range(5000)]
    stream = draw.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=20 * size)
    originals, copies = [], []
    for number in range(size):
        text = stream[20 * number : 20 * (number + 1)]
        originals.append(Document(str(number), " ".join(text)))
        for place in draw.sample(range(20), draw.randint(1, 5)):
            text[place] = draw.choice(words)
        copies.append(Document(str(number), " ".join(text)))
    return originals, copies


def main() -> None:
    for size, classes in ((20, 2), (100, 2), (100, 20), (1000, 5)):
        share = false_alarms(size, classes, trials := 1000 if size < 1000 else 200)
        print(f"{size} inputs, {classes} labels: false alarms in {share:.1%} of {trials} files")
    for size in (5_000, 50_000):
        sides, start = edited_texts(size), time.process_time()
        first, second = (Texts(TASK, side, THRESHOLD) for side in sides)
        found, seconds = second.near_in(first), time.process_time() - start
        pairs = enumerate(zip(second.keys, first.keys, strict=True))
        wanted = [place for place, pair in pairs if THRESHOLD <= near.jaccard(*pair) < 1]
        recall = sum(place in found for place in wanted) / len(wanted)
        print(
            f"{size} against {size} texts: {recall:.2%} of {len(wanted)} near duplicates in {seconds:.1f} s"
        )


if __name__ == "__main__":
    main()
