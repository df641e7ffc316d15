"""Comparing many small sets of terms at once, row by row."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, count, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=Hashable)
Numbers = NDArray[Any]


def numbered(items: Iterable[T]) -> tuple[list[T], NDArray[np.intp]]:
    """Give the distinct items, and each item's number among them."""
    numbers: defaultdict[T, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, items), np.intp)
    return list(numbers), places


class Bags:
    """A bag of terms with positive weights for each row. An item that recurs is made into a bag once.

    An array "by term" has a number for each term of the first row, then of the second, and so on.
    Sums follow that order, so a row's result does not depend on the other rows.
    """

    def __init__(self, items: Iterable[T], bag_of: Callable[[T], Mapping[str, float]]) -> None:
        distinct, self._numbers = numbered(items)
        self._bags = list(map(bag_of, distinct))
        self._vocabulary, self._terms = numbered(chain.from_iterable(self._bags))
        self._weights = np.fromiter(chain.from_iterable(bag.values() for bag in self._bags), float)
        self._sizes = np.fromiter(map(len, self._bags), np.intp)
        self.sizes = self._sizes[self._numbers]

    def __iter__(self) -> Iterator[Mapping[str, float]]:
        return map(self._bags.__getitem__, self._numbers.tolist())

    @cached_property
    def rows(self) -> Numbers:
        """The row that it is in, by term."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def weights(self) -> Numbers:
        """Its weight, by term."""
        return self._weights[self._places]

    def map(self, function: Callable[[str], float]) -> Numbers:
        """Give a function's value, by term."""
        return np.fromiter(map(function, self._vocabulary), float)[self._terms[self._places]]

    def weights_in(self, other: "Bags") -> Numbers:
        """Give its weight in the same row of `other`, or 0, by term."""
        columns, codes, weights = other._index
        terms = np.fromiter(map(columns.get, self._vocabulary, repeat(len(columns))), np.intp)
        wanted = other._code(other._numbers[self.rows], terms[self._terms[self._places]])
        found = np.searchsorted(codes, wanted)
        return np.where(codes[found] == wanted, weights[found], 0)

    def absent_from(self, other: "Bags") -> Numbers:
        """Say whether the same row of `other` lacks it, by term."""
        return np.logical_not(self.weights_in(other))

    def sum(self, by_term: Numbers) -> Numbers:
        return np.bincount(self.rows, by_term, len(self.sizes))

    def mean(self, by_term: Numbers) -> Numbers:
        """An empty row has 0."""
        means: Numbers = self.sum(by_term) / self.sizes.clip(min=1)
        return means

    def max(self, by_term: Numbers) -> Numbers:
        """No row has less than 0."""
        highest = np.zeros(len(self.sizes))
        np.maximum.at(highest, self.rows, by_term)
        return highest

    @cached_property
    def _places(self) -> Numbers:
        """Its place among the terms of the distinct bags, by term."""
        shifts = self._sizes.cumsum()[self._numbers] - self.sizes.cumsum()
        places: Numbers = np.arange(len(self.rows)) + shifts[self.rows]
        return places

    @cached_property
    def _index(self) -> tuple[dict[str, int], Numbers, Numbers]:
        """The sorted codes end in one above all others, so that every search finds a place."""
        codes = self._code(np.repeat(np.arange(len(self._bags)), self._sizes), self._terms)
        order = codes.argsort()
        columns = dict(zip(self._vocabulary, count()))
        return columns, np.append(codes[order], np.iinfo(np.intp).max), np.append(self._weights[order], 0)

    def _code(self, bags: Numbers, terms: Numbers) -> Numbers:
        codes: Numbers = bags * (len(self._vocabulary) + 1) + terms
        return codes
