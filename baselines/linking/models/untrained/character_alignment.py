"""The similarity of two Chinese names. Chinese marks no words, so its characters are aligned."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq

from baselines.linking.models.untrained.frequencies import Frequencies, tokens_of
from baselines.linking.models.untrained.lexicon import CHINESE_OPTIONAL, INSTITUTIONS
from baselines.linking.models.untrained.word_alignment import CONFLICT, OPTIONAL

ORDER_WEIGHT = 0.25  # of the edit similarity, beside the TF-IDF cosine of the characters
POWER = 0.75  # puts the result on the scale of the words' similarity, so that one threshold serves both
OTHER_THING = 0.5  # multiplies the similarity of 北京大学 and 北京, or of 北京师范大学 and 北京大学
SHORT_NAME, LONG_NAME = 6, 8  # characters
PLACE_NAME = 3  # the first characters, in which one change makes another name: 北京西站, 北京南站
NUMERAL = re.compile(r"[\d一二三四五六七八九十]")


class Gap(NamedTuple):
    """A place where two names differ."""

    added: str  # what only the mention has
    dropped: str  # what only the name has
    is_first: bool
    is_last: bool
    place: int


def similarity(own_key: str, other_key: str, frequencies: Frequencies) -> float:
    own, other = tokens_of(own_key), tokens_of(other_key)
    if not (common := {*own} & {*other}):
        return 0
    if own_key == CHINESE_OPTIONAL.sub("", other_key) or other_key == CHINESE_OPTIONAL.sub("", own_key):
        return OPTIONAL
    shared, *totals = (
        math.fsum(frequencies.weight(t) ** 2 for t in side) for side in (common, {*own}, {*other})
    )
    cosine = shared / math.sqrt(math.prod(totals))
    alike = math.pow(
        (1 - ORDER_WEIGHT) * cosine + ORDER_WEIGHT * Indel.normalized_similarity(own, other), POWER
    )
    gaps = list(_gaps(own, other))
    is_scrambled = len(other) <= PLACE_NAME and LCSseq.similarity(own, other) < len(common)  # 北京南站, 南京
    if own_key in INSTITUTIONS or len(own) == 1 or is_scrambled or _conflict(gaps, len(own), frequencies):
        return alike * CONFLICT
    if len(gaps) == 1 and _names_another_thing(gaps[0], own_key, frequencies):
        return alike * OTHER_THING
    return alike


def _conflict(gaps: Sequence[Gap], length: int, frequencies: Frequencies) -> bool:
    """The longer a mention is, the more ways it can be worded, so the plainer its conflict must be."""
    differences = [gap for gap in gaps if not _is_rewording(gap, frequencies)]
    if length <= SHORT_NAME:
        return any(gap.added for gap in differences) and any(gap.dropped for gap in differences)
    return (length <= LONG_NAME or len(gaps) == 1) and any(gap.added and gap.dropped for gap in differences)


def _is_rewording(gap: Gap, frequencies: Frequencies) -> bool:
    """One character for another may be a typo, and a very common word inside a name may be a synonym."""
    if len(gap.added) == len(gap.dropped) == 1:
        return gap.place >= PLACE_NAME and not NUMERAL.search(gap.added + gap.dropped)
    return bool(gap.added) and not (gap.is_first or gap.is_last) and frequencies.is_common(gap.dropped)


def _names_another_thing(gap: Gap, own_key: str, frequencies: Frequencies) -> bool:
    """The last word says what a thing is. 清华 may be short for 清华大学, but 北京 begins too many names."""
    if gap.added and gap.dropped:
        return False
    if gap.is_last and gap.dropped:
        return not frequencies.is_rare(own_key)
    if gap.is_last:
        return len(gap.added) > 1 or gap.place <= PLACE_NAME
    return not gap.is_first and len(gap.added) > 1 and len(own_key) <= LONG_NAME


def _gaps(own: list[str], other: list[str]) -> Iterator[Gap]:
    i = j = 0
    for block in Indel.opcodes(own, other).as_matching_blocks():
        added = "".join(token for token in own[i : block.a] if token not in other)
        dropped = "".join(token for token in other[j : block.b] if token not in own)
        if added or dropped:
            yield Gap(added, dropped, i == j == 0, not block.size, j)
        i, j = block.a + block.size, block.b + block.size
