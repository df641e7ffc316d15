"""A pair of words, and the number that a system gives it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

Score = float | None  # None says that the system does not know one of the words


@dataclass(frozen=True)
class Pair:
    id: str
    word1: str
    word2: str
    in_whole_set: bool = field(default=False, compare=False, repr=False)  # it has training pairs too
    file_id: str = field(default="", compare=False, repr=False)  # its cell in a column `id`

    @property
    def text(self) -> str:
        return self.word1

    def __str__(self) -> str:
        return f"{self.word1}, {self.word2}"


def by_first_word(pairs: Iterable[Pair]) -> dict[str, list[Pair]]:
    groups: dict[str, list[Pair]] = {}
    for pair in pairs:
        groups.setdefault(pair.word1, []).append(pair)
    return groups


def are_labels(gold: Iterable[float]) -> bool:
    """Tell labels of related and unrelated pairs from graded judgements."""
    return set(gold) <= {0, 1}
