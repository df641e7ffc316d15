"""Time a trained segmenter against razdel itself, on one core and on the same texts."""

import argparse
import time
from collections.abc import Callable, Sequence

import razdel

import baselines
from baselines.segmentation.datasets import Treebank
from baselines.segmentation.models import features
from baselines.segmentation.segments import KINDS
from benchmarks.timing import spread

TITLES = dict(
    zip(KINDS, ("The file as one text", "One sentence a call", "Ten sentences a call"), strict=True)
)

Call = Callable[[str], object]


def with_razdel(text: str) -> object:
    return [list(razdel.tokenize(sentence.text)) for sentence in razdel.sentenize(text)]


def seconds(calls: Sequence[Call], texts: Sequence[str]) -> list[float]:
    """Give each call's processor time. They take turns on every text, since a machine's speed drifts."""
    for function in vars(features).values():  # or a later round would find every word in the caches
        getattr(function, "cache_clear", lambda: None)()
    spent = dict.fromkeys(calls, 0.0)
    for number, text in enumerate(texts):
        for call in calls[:: -1 if number % 2 else 1]:
            started = time.process_time()
            call(text)
            spent[call] += time.process_time() - started
    return list(spent.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", help="a run of task=segmentation")
    parser.add_argument("--dataset", default="taiga")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    calls, inputs = (baselines.load(options.run), with_razdel), Treebank(options.dataset).read("all").inputs
    for kind, title in TITLES.items():
        texts = [record.text for record in inputs if record.kind == kind]
        thousands = sum(map(len, texts)) / 1000
        ours, theirs = zip(*(seconds(calls, texts) for _ in range(options.rounds)), strict=True)
        rates = [spread([thousands / spent for spent in side]) for side in (ours, theirs)]
        ratio = spread([b / a for a, b in zip(ours, theirs, strict=True)])
        print(f"{title}, in thousands of characters a second")
        print(f"  ours: {rates[0]}; razdel: {rates[1]}; ratio: {ratio}")


if __name__ == "__main__":
    main()
