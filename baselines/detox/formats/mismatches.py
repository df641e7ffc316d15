"""Telling rewrites that stand on the wrong lines. A file of lines has no ids that would show it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from baselines.detox.comments import Comment, Rewrite, texts_of

MIN_WORDS = 3
ALIKE, UNLIKE = 0.5, 0.25  # Jaccard indices of two texts' words
MIN_MOVED, MOVED_SHARE = 3, 0.1  # how many rewrites, and what share of them, must be another comment's
CANDIDATES = 10  # so that the time stays linear

Words = frozenset[str]


def find(comments: Sequence[Comment], predictions: Mapping[str, Rewrite]) -> list[str]:
    """Look for rewrites that resemble another comment, and not their own."""
    sources, holders = [_words(comment.text) for comment in comments], defaultdict[str, list[int]](list)
    for place, words in enumerate(sources):
        for word in words:
            holders[word].append(place)
    moved: dict[int, int] = {}  # by the other comment, so that a constant answer counts once
    for place, comment in enumerate(comments):
        words = _words(texts_of(predictions.get(comment.id, ""))[0])
        if len(words) >= MIN_WORDS and _likeness(words, sources[place]) < UNLIKE:
            rarest = min((holders[word] for word in sorted(words) if word in holders), key=len, default=[])
            for other in rarest[:CANDIDATES]:
                if _likeness(words, sources[other]) >= ALIKE:
                    moved.setdefault(other, place)
                    break
    if len(moved) < max(MIN_MOVED, MOVED_SHARE * len(comments)):
        return []
    other, place = next(iter(moved.items()))
    return [
        f"At least {len(moved):,} rewrites resemble another comment, and not their own. The one for the id "
        f"{comments[place].id!r} seems to be for {comments[other].id!r}. Keep the order of the inputs."
    ]


def _words(text: str) -> Words:
    return frozenset(re.findall(r"\w+", text.casefold()))


def _likeness(first: Words, second: Words) -> float:
    return len(first & second) / len(first | second)
