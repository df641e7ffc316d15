"""Real inputs, as the records that both a file and a loaded model take. The order is always the same."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice
from typing import Any

from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.corpora.named import CORPORA
from baselines.corpora.russian import first_other_text

Record = dict[str, Any]
CONTEXTS_PER_WORD = 18
EVERY = 4  # one paragraph in so many is taken, so that all the authors are read


@cache
def dataset(task: str, name: str) -> Any:
    return build(configure("predict", [f"task={task}", f"dataset={name}"], {})["dataset"])


def paragraphs() -> Iterator[Record]:
    """Russian prose. Its French paragraphs are left out, since a ready system would refuse them."""
    with CORPORA["ruslit"].fetch().open(encoding="utf-8") as file:
        texts = _shuffled([line.strip() for line in islice(file, 0, None, EVERY)])
    return ({"text": text} for text in texts if len(text) > 20 and not first_other_text([text]))


def contexts() -> Iterator[Record]:
    found = dataset("wsi", "active-rutenten").read("train").inputs
    for _, own in groupby(found, lambda context: context.word):
        for context in islice(own, CONTEXTS_PER_WORD):
            yield {"text": context.text, "word": context.word}


def pairs() -> Iterator[Record]:
    found = dataset("similarity", "lrwc").read("all").inputs
    return ({"word1": pair.word1, "word2": pair.word2} for pair in _shuffled(found))


def documents(name: str) -> Iterator[Record]:
    for document in _shuffled(dataset("linking", name).read("test").inputs):
        spans = {(mention.start, mention.stop): None for mention in document.mentions}
        yield {"text": document.text, "mentions": list(spans)}


def entries(name: str) -> Iterator[Record]:
    return ({"id": e.id, "name": e.name, "aliases": e.aliases} for e in dataset("linking", name).base())


def comments() -> Iterator[Record]:
    return ({"text": comment.text} for comment in dataset("detox", "russe_detox").read("test").inputs)


def _shuffled(items: list[Any]) -> list[Any]:
    return random.Random(0).sample(items, len(items))
