"""Describing a word's clusters by the lemmas of their contexts, whichever baseline made them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from baselines.corpora.morphology import analyzer, lemma
from baselines.corpora.text import same_lexeme, words
from baselines.wsi.contexts import Context, Sense, passage

FUNCTION_TAGS = {"PREP", "CONJ", "PRCL", "INTJ", "NPRO", "Apro", "Dmns", "Ques"}  # OpenCorpora's
FUNCTION_LEMMAS = {"быть", "мочь", "уже", "еще", "очень"}
Bag = dict[str, int]  # a context's lemmas, each with its distance in words from the target


class Clusters:
    """The distinct contexts of one word, with their labels."""

    def __init__(self, contexts: Sequence[Context], labels: Mapping[str, Sense]) -> None:
        rows = sorted({(c.text.strip(), labels[c.id]): _bag(c) for c in contexts}.items())
        self._texts = [text for (text, _), _ in rows]
        self._labels = np.array([label for (_, label), _ in rows])
        self._bags = [bag for _, bag in rows]
        self._counts = Counter(word for bag in self._bags for word in bag)
        # TF-IDF refuses an empty vocabulary, so a context with no content word gets an empty one.
        self._vectors = TfidfVectorizer(analyzer=list).fit_transform([bag or [""] for bag in self._bags])
        self._total = np.asarray(self._vectors.sum(0)).ravel()

    def keywords(self, label: Sense, limit: int) -> list[str]:
        """Rank the lemmas that are commoner here than in the other clusters, or by frequency if it is alone.

        A tie goes to the lemma that stands nearest to the target.
        """
        own = [self._bags[row] for row in np.flatnonzero(self._labels == label)]
        size, others, ranked = len(own), len(self._bags) - len(own), []
        distances = Counter[str]()
        for bag in own:
            distances.update(bag)
        for word, inside in Counter(word for bag in own for word in bag).items():
            outside = self._counts[word] - inside
            if not others or inside / size > outside / others:
                score = log_likelihood(inside, size, outside, others) if others else inside
                ranked.append((-score, distances[word] / inside, word))
        return [word for _, _, word in sorted(ranked)[:limit]]

    def examples(self, label: Sense, limit: int) -> list[str]:
        """Rank its contexts by their mean cosine with its other contexts, less that with other clusters'."""
        rows = np.flatnonzero(self._labels == label)
        own, others = self._vectors[rows], len(self._bags) - len(rows)
        total = np.asarray(own.sum(0)).ravel()
        scores = (own @ total - 1) / max(len(rows) - 1, 1) - own @ (self._total - total) / max(others, 1)
        ranked = sorted(zip((not self._bags[row] for row in rows), -scores.round(9), rows, strict=True))
        return [self._texts[row] for _, _, row in ranked[:limit]]


def log_likelihood(inside: int, size: int, outside: int, others: int) -> float:
    """Give Dunning's G² for a lemma that is in `inside` of `size` contexts, and `outside` of `others`."""
    share = (inside + outside) / (size + others)
    observed = (inside, size - inside, outside, others - outside)
    expected = (size * share, size * (1 - share), others * share, others * (1 - share))
    return 2 * sum(seen * log(seen / due) for seen, due in zip(observed, expected, strict=True) if seen)


def _bag(context: Context) -> Bag:
    left, _, right = (words(part, lemmas=False) for part in passage(context))
    bag: Bag = {}
    for distance, form in sorted([*enumerate(reversed(left)), *enumerate(right)]):
        if _is_content(form) and not same_lexeme(form, context.word):
            bag.setdefault(lemma(form), distance)
    return bag


@lru_cache(maxsize=100_000)
def _is_content(form: str) -> bool:
    tags = analyzer().parse(form)[0].tag.grammemes
    return len(form) > 1 and not tags & FUNCTION_TAGS and lemma(form) not in FUNCTION_LEMMAS
