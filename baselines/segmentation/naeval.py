"""Naeval's form of a set: texts that are cut from the gold, to score tokens and sentences apart."""

import re
from collections.abc import Iterator, Sequence

from baselines.core.interfaces import Examples
from baselines.segmentation.segments import (
    RUNNING,
    SENTENCE,
    WINDOW,
    Segmentation,
    Segmented,
    Text,
    apart,
    joined,
)

WINDOW_SENTENCES = 10
ENDINGS = tuple('.?!…;)»"')
CITATION = re.compile(r"^[•↑]|— С\. \d|[-–—]\s*(СПб|[МM])\.[,:]")  # a Cyrillic and a Latin M


def naevals_form(examples: Examples[Text, Segmentation]) -> Examples[Text, Segmentation]:
    """Put windows of ten sentences, and each sentence alone, before the running text."""
    sentences = [part for record in examples.inputs for part in apart(record.text, examples.gold[record.id])]
    inputs, gold = [], dict(examples.gold)
    for kind, parts in ((WINDOW, _windows(sentences)), (SENTENCE, sentences)):
        for number, (text, segmentation) in enumerate(parts, start=1):
            inputs.append(Text(f"{kind}-{number}", text, kind))
            gold[inputs[-1].id] = segmentation
    return Examples([*inputs, *examples.inputs], gold)


def is_naevals(inputs: Sequence[Text]) -> bool:
    return any(record.kind != RUNNING for record in inputs)


def _windows(sentences: Sequence[Segmented]) -> Iterator[Segmented]:
    """Neighbouring windows share a sentence, so that every gap lies inside one of them."""
    kept = [(text, gold) for text, gold in sentences if text.endswith(ENDINGS) and not CITATION.search(text)]
    for start in range(0, len(kept), WINDOW_SENTENCES - 1):
        yield joined(kept[start : start + WINDOW_SENTENCES])
