"""How alike two words are spelled."""

from collections.abc import Sequence

from baselines.core.interfaces import Stateless
from baselines.corpora.text import normalize
from baselines.corpora.vectors.spellings import untagged
from baselines.similarity.pairs import Pair, Score


class Spelling(Stateless[Pair, Score, float]):
    def predict(self, inputs: Sequence[Pair], runtime: object) -> dict[str, Score]:
        return {pair.id: shared_trigrams(pair) for pair in inputs}


def shared_trigrams(pair: Pair) -> float:
    """Give Dice's coefficient of the two words' character trigrams."""
    first, second = _trigrams(pair.word1), _trigrams(pair.word2)
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _trigrams(word: str) -> set[str]:
    padded = f"<{normalize(untagged(word))}>"
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
