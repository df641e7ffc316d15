"""Carrying text that a vocabulary lacks, such as an emoji, from a comment into its rewrite."""

from difflib import SequenceMatcher
from typing import NamedTuple, Self


class Unknown(NamedTuple):
    text: str
    is_in_word: bool = False

    @classmethod
    def at(cls, text: str, start: int, stop: int) -> Self:
        neighbours = text[max(start - 1, 0) : start] + text[stop : stop + 1]
        return cls(text[start:stop], text[start:stop].isalpha() and any(map(str.isalpha, neighbours)))


class Encoded(NamedTuple):
    ids: list[int]
    unknown: dict[int, Unknown]  # what the unknown id at each place stands for


def restored(
    source: Encoded, output: list[int], unknown: int, space: int | None
) -> tuple[list[int], list[str]]:
    """Give the output with the unknown ids that it dropped, and the text for each unknown id in it.

    The model cannot read such a piece, so dropping it was no choice. A letter goes only with its word.
    """
    if not source.unknown:
        return output, []
    lost = source.unknown.keys() - _copied(source, output, output.count(unknown))
    ids = list[int]()
    for _, start, stop, first, last in _matcher(source, output).get_opcodes():
        ids += output[first:last]
        # The last id ends the sequence, and an output never has it.
        is_word_kept = set(source.ids[start : min(stop, len(source.ids) - 1)]) <= {unknown, space}
        for place in sorted(lost.intersection(range(start, stop))):
            if is_word_kept or not source.unknown[place].is_in_word:
                needs_space = place and source.ids[place - 1] == space and ids[-1:] != [space]
                ids += source.ids[place - bool(needs_space) : place + 1]
    return ids, [source.unknown[place].text for place in _copied(source, ids, ids.count(unknown))]


def _copied(source: Encoded, output: list[int], count: int) -> list[int]:
    """Give the places of the `count` unknown pieces that the output kept, judging by their neighbours."""
    blocks = _matcher(source, output).get_matching_blocks()
    matched = {place for start, _, size in blocks for place in range(start, start + size)}
    return sorted(sorted(source.unknown, key=lambda place: place not in matched)[:count])


def _matcher(source: Encoded, output: list[int]) -> "SequenceMatcher[int]":
    return SequenceMatcher(None, source.ids, output, autojunk=False)
