"""Score taggers of PER, LOC and ORG on NEREL's training and dev documents, which none of them has seen.

Collection5's dev split flatters whatever slovnet has taught, and we report factRuEval and BSNLP.
NEREL draws some spans otherwise, so these figures serve only to choose among runs.

python -m benchmarks.ner_transfer runs/a runs/b
"""

import argparse

import baselines
from baselines.core.errors import without_warnings
from baselines.core.interfaces import Examples
from baselines.ner.datasets import Nerel
from baselines.ner.metric import TokenF1
from baselines.ner.spans import NAEVAL, Document, Span, Spans, flatten

PLACES = ("CITY", "COUNTRY", "DISTRICT", "LOCATION", "STATE_OR_PROVINCE")
TYPES = {"PERSON": "PER", "ORGANIZATION": "ORG", **dict.fromkeys(PLACES, "LOC")}
SHOWN = ("f1", "f1_per", "f1_loc", "f1_org", "span_f1")


def names(text: str, spans: Spans) -> Spans:
    """NEREL also marks words such as "российский" and "полиция", and a name has a capital."""
    own = (Span(a, b, TYPES[type]) for a, b, type in spans if type in TYPES and not text[a:b].islower())
    return tuple(flatten(own))


def nerel() -> Examples[Document, Spans]:
    splits = [Nerel("nerel").read(split) for split in ("train", "dev")]
    gold = {d.id: names(d.text, split.gold[d.id]) for split in splits for d in split.inputs}
    return Examples([document for split in splits for document in split.inputs], gold, rules=NAEVAL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", nargs="+", help="runs or exports of task=ner")
    options = parser.parse_args()
    examples, metric = nerel(), TokenF1()
    for run in options.runs:
        answers = baselines.load(run)([document.text for document in examples.inputs])
        predictions = {document.id: own for document, own in zip(examples.inputs, answers, strict=True)}
        with without_warnings():
            scores = metric.summarize(metric.statistics(examples, predictions).values())
        print(f"{run}: {', '.join(f'{name} {scores[name]:.4f}' for name in SHOWN)}", flush=True)


if __name__ == "__main__":
    main()
