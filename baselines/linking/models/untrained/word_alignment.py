"""The similarity of a mention and a name, from the words that one has and the other lacks.

Bank of Spain and Bank of Japan share most of their letters, but each has a word that the other lacks. That
makes them two names. Obama lacks a word of Barack Obama and adds none, so it may be a short form.
"""

import math
from collections.abc import Callable, Collection, Sequence
from statistics import fmean

from baselines.linking.models.untrained import lexicon
from baselines.linking.models.untrained.words import SHORTENED, Word, likeness, spelt_by

Weigh = Callable[[str], float]
Met = dict[int, float]  # the places of a name's words that the other name has, each with its likeness

# The similarity is multiplied by one of these, and by the weighted share of the words that are met.
CONFLICT = 0.4  # each side has a word that the other lacks
ADDED, DROPPED = 0.65, 0.75  # only the mention has, or only the name
OPTIONAL = 0.9  # the word is one that is often left out
SHORT_FORM = 0.6  # the least similarity of a part of a proper name, such as a surname

ALWAYS_OPTIONAL = lexicon.PARTICLES | lexicon.LEGAL_FORMS | lexicon.TOWNS
GENERIC = ALWAYS_OPTIONAL | lexicon.TITLES | lexicon.LANDFORMS | lexicon.INSTITUTIONS | lexicon.DIRECTIONS


def similarity(own: Sequence[Word], other: Sequence[Word], kinds: Collection[str], weigh: Weigh) -> float:
    """`kinds` say what the entry is, as far as that is known: "the planet Mercury" may be Mercury."""
    own_met, other_met = _align(own, other)
    met = [own[place] for place in own_met]
    if all(len(word.text) == 1 for word in met):
        return 0
    alike = fmean(own_met.values())
    if not (_unmet(own, own_met) or _unmet(other, other_met)):
        return alike
    added, dropped = _differences(own, own_met, other, other_met, kinds)
    own_share, other_share = _share(own, added, weigh), _share(other, dropped, weigh)
    is_other_thing = dropped and (added or not _has_head(other, other_met))
    if is_other_thing or all(word.lemma in GENERIC for word in met):
        return alike * CONFLICT * own_share * other_share
    if added:
        is_middle_name = len(other) > 1 and {0, len(own) - 1} <= own_met.keys() and _is_proper(own)
        return alike * (OPTIONAL if is_middle_name else ADDED) * own_share
    if not dropped:
        return alike * OPTIONAL
    is_name = all(word.is_capital or not word.is_common for word in met)
    if is_name and _is_proper(other) and not any(word.lemma in lexicon.DIRECTIONS for word in dropped):
        return alike * (SHORT_FORM + (1 - SHORT_FORM) * other_share)
    return alike * DROPPED * other_share


def _align(own: Sequence[Word], other: Sequence[Word]) -> tuple[Met, Met]:
    """Pair the words in any order, the most alike first. An acronym meets all the words it stands for."""
    own_met: Met = {}
    other_met: Met = {}
    for short, full, short_met, full_met in (
        (own, other, own_met, other_met),
        (other, own, other_met, own_met),
    ):
        for i, word in enumerate(short):
            for j in range(len(full) - 1):
                if not (i in short_met or word.is_linking) and (count := spelt_by(word, full[j:])):
                    short_met[i] = SHORTENED
                    full_met.update(dict.fromkeys(range(j, j + count), SHORTENED))
    pairs = (
        (-alike, i, j)
        for i, first in enumerate(own)
        for j, second in enumerate(other)
        if not (first.is_linking or second.is_linking) and (alike := likeness(first, second))
    )
    for unlike, i, j in sorted(pairs):
        if i not in own_met and j not in other_met:
            own_met[i] = other_met[j] = -unlike
    return own_met, other_met


def _differences(
    own: Sequence[Word], own_met: Met, other: Sequence[Word], other_met: Met, kinds: Collection[str]
) -> tuple[list[Word], list[Word]]:
    """Give the words that only the mention has, and only the name, without those that change nothing."""
    added, dropped = _unmet(own, own_met), _unmet(other, other_met)
    own_optional, other_optional = set(lexicon.PARTICLES), set(ALWAYS_OPTIONAL)
    if all(word.lemma in ALWAYS_OPTIONAL for word in dropped):  # Manchester City is not Manchester United
        own_optional |= ALWAYS_OPTIONAL
    if _has_head(own, own_met):  # President Macron is Macron; President of France is not
        own_optional |= {*lexicon.TITLES, *kinds}
    if _has_head(other, other_met):
        other_optional |= lexicon.TITLES
    if not (kinds or dropped):
        own_optional |= lexicon.LANDFORMS
    if all(word.lemma in kinds for word in added):  # Queen Victoria is not Lake Victoria
        other_optional |= lexicon.LANDFORMS
    elif any(word.lemma in lexicon.LANDFORMS for word in dropped):
        own_optional.clear()
    return [w for w in added if w.lemma not in own_optional], [
        w for w in dropped if w.lemma not in other_optional
    ]


def _has_head(words: Sequence[Word], met: Met) -> bool:
    """Tell whether what is met says what the thing is. Japan, in Bank of Japan, says only whose it is."""
    return not all(words[place].is_dependent for place in met)


def _unmet(words: Sequence[Word], met: Met) -> list[Word]:
    return [word for place, word in enumerate(words) if not (place in met or word.is_linking)]


def _share(words: Sequence[Word], unmet: Sequence[Word], weigh: Weigh) -> float:
    total = math.fsum(weigh(word.lemma) for word in words if not word.is_linking)
    return 1 - math.fsum(weigh(word.lemma) for word in unmet) / total if unmet else 1


def _is_proper(words: Sequence[Word]) -> bool:
    """Tell a name such as a person's, any part of which may stand for the whole."""
    return all((w.is_capital or w.lemma in lexicon.PARTICLES) and not w.is_dependent for w in words)
