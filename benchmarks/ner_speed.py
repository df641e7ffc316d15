"""Time taggers against slovnet itself, on the same documents and with the same number of threads.

OMP_NUM_THREADS=1 python -m benchmarks.ner_speed runs/student runs/student-onnx
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial

import baselines
from baselines.corpora.natasha import NEWS_VECTORS, in_natasha
from baselines.ner.models.slovnet import FILES
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold
from benchmarks.timing import Work, race

SLOVNET = "slovnet"


def slovnet(texts: Sequence[str]) -> Work:
    from navec import Navec
    from slovnet import NER

    tagger = NER.load(in_natasha(FILES["slovnet.tar"])).navec(Navec.load(in_natasha(NEWS_VECTORS)))
    return lambda: len(list(map(tagger, texts)))


def ours(run: str, texts: Sequence[str]) -> Work:
    tagger = baselines.load(run, device="cpu")
    return lambda: len(tagger(list(texts)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", nargs="+", help="runs or exports of task=ner")
    parser.add_argument("--dataset", default="factru")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    command = Command("evaluate", [], {"run": options.runs[0], "dataset": options.dataset, "split": "all"})
    texts = [document.text for document in read_gold(command).examples.inputs]
    ways: dict[str, Callable[[], Work]] = {run: partial(ours, run, texts) for run in options.runs}
    timed = race({SLOVNET: partial(slovnet, texts), **ways}, options.rounds)
    print(f"Documents a second, on {len(texts)} of {options.dataset}")
    print(f"  {SLOVNET}: {timed.rate(SLOVNET, len(texts))}")
    for run in ways:
        print(f"  {run}: {timed.rate(run, len(texts))}; ratio: {timed.ratio(run, SLOVNET)}")


if __name__ == "__main__":
    main()
