"""The words of a name, and how surely two words are forms of one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

from baselines.corpora.morphology import analyzer
from baselines.linking.keys import IGNORED, PIECE, RUSSIAN, fold, key
from baselines.linking.models.index.sketches import sketch
from baselines.linking.models.untrained.lexicon import DIRECTIONS, INSTITUTIONS, LINKING_WORDS

MAX_WORDS = 40
SAME_SOUND, SAME_STEM, SHORTENED, TYPO = 0.9, 0.8, 0.8, 0.75
MIN_SYLLABLE, MIN_STEM, MIN_TYPO, MIN_TWO_TYPOS = 3, 4, 5, 10  # letters
MIN_WORD_ZIPF, TYPO_ZIPF_GAP = 2, 2  # once in ten million words; a hundred times rarer than its word
POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}(?! ?[^\W\d_]{2})")  # U.S.A., but not J.K. Rowling
NUMBER = re.compile(r"(\d+)(?:st|nd|rd|th)?|[ivx]+")
VOWELS = set("aeiouyаеиоуыэюя")
# What may follow a shared stem. Austria and Australia share as many letters as Russia and Russian.
ENDING = re.compile(
    r"|[aeoy]|i?e?s|(?:i?a)?ns?|ese|ish|ers?"
    r"|[аеийоуыьюя]|ия|(?:ий|ан|[еоь]?в?)(?:ск|цк|н)(?:ий|ый|ой|ая|ое)|е?ц|[ая]нин|[аеоыя]м|[ая](?:ми|х)|ой"
)


class Word(NamedTuple):
    text: str  # folded
    lemma: str
    is_capital: bool
    is_acronym: bool  # NATO
    is_clipped: bool  # Univ., J
    is_linking: bool  # such as "of"
    is_dependent: bool  # Japan in Bank of Japan, and Японии in Банк Японии
    is_common: bool  # in the Russian dictionary, and not as a name


@lru_cache(100_000)
def words_of(name: str) -> tuple[Word, ...]:
    text = POSSESSIVE.sub("", IGNORED.sub("", unicodedata.normalize("NFKC", name)))
    text = DOTTED.sub(lambda letters: letters[0].replace(".", ""), text)
    words: list[Word] = []
    for piece in islice(PIECE.finditer(text), MAX_WORDS):
        written, folded = piece[0], fold(piece[0])
        is_capital, has_dot = not written[0].islower(), text.startswith(".", piece.end())
        is_clipped, grammemes = has_dot or len(written) == 1, _grammemes(folded)
        is_linking = folded in LINKING_WORDS and not (is_capital and is_clipped)
        is_personal = bool(grammemes & {"Name", "Surn", "Patr"})
        follows = bool(words) and words[-1].is_linking and words[-1].text != "the"
        is_dependent = follows or (bool(words) and "gent" in grammemes and not is_personal)
        is_common = bool(grammemes) and not (is_personal or "Geox" in grammemes)
        flags = is_capital, written.isupper(), is_clipped, is_linking, is_dependent, is_common
        words.append(Word(folded, key(written), *flags))
    return tuple(words)


@lru_cache(200_000)
def likeness(own: Word, other: Word) -> float:
    """Give 1 for forms of one word, less for a guess that they are, and 0 for two words."""
    if own.lemma == other.lemma or own.text == other.text:
        return 1
    if (first := NUMBER.fullmatch(own.text)) and (second := NUMBER.fullmatch(other.text)):
        return float(bool(first[1]) and first[1] == second[1])
    if not (own.text.isalpha() and other.text.isalpha()):
        return 0
    texts, lemmas = (own.text, other.text), (own.lemma, other.lemma)
    sounds = [(sketch(first), sketch(second)) for first, second in (texts, lemmas)]
    if any(first == second for first, second in sounds):
        return SAME_SOUND
    if all(first[:1] != second[:1] for first, second in sounds):  # Gambia is not Zambia
        return 0
    if _share_stem(*lemmas) or _share_stem(*texts):
        return SAME_STEM
    if _shortens(own, other) or _shortens(other, own):
        return SHORTENED
    is_spelt_right = _grammemes(own.text) and _grammemes(other.text)
    pairs = [texts, lemmas] if own.text.isascii() == other.text.isascii() else sounds
    is_typo = not is_spelt_right and any(_is_typo(*pair) for pair in pairs)
    return TYPO if is_typo and not _are_english_words(*texts) else 0


def spelt_by(word: Word, others: Sequence[Word]) -> int:
    """Count the first of these words that the word is made of, as are MIT, Госдума and Facebook."""
    counts = [_spelling(form, others, word.is_acronym) for form in {word.text, word.lemma}]
    return max((n for n in counts if sum(not other.is_linking for other in others[:n]) > 1), default=0)


def full_names(mentions: Collection[str]) -> dict[str, str]:
    """Give the personal name that each one-word mention is a part of, if the mentions have just one."""
    having: defaultdict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for mention in mentions:
        words = words_of(mention)
        if len(words) > 1 and all(map(_may_name_person, words)):
            for word in words:
                having[word.lemma].setdefault(tuple(own.lemma for own in words), mention)
    lone = ((m, words[0]) for m in mentions if len(words := words_of(m)) == 1 and words[0].is_capital)
    return {m: next(iter(having[word.lemma].values())) for m, word in lone if len(having[word.lemma]) == 1}


def _may_name_person(word: Word) -> bool:
    is_other = (
        word.is_common or word.is_acronym or word.is_dependent or word.lemma in DIRECTIONS | INSTITUTIONS
    )
    return word.is_capital and not is_other


def _spelling(letters: str, words: Sequence[Word], by_initials: bool) -> int:
    """Cut the letters into an initial or a beginning of each word. A word such as "of" may give nothing."""
    rests = {letters}
    for count, word in enumerate(words, start=1):
        rests = {rest[size:] for rest in rests for size in _beginnings(rest, word, by_initials)}
        if not rests or "" in rests:
            return count * bool(rests)
    return 0


def _beginnings(letters: str, word: Word, by_initials: bool) -> list[int]:
    """Give the numbers of first letters that may stand for this word."""
    shared = max(Prefix.similarity(letters, form) for form in (word.text, word.lemma))
    is_initial = by_initials and sketch(letters[0]) == sketch(word.text[0])
    return [*range(min(MIN_SYLLABLE, len(word.text)), shared + 1), *[1] * is_initial, *[0] * word.is_linking]


@lru_cache(100_000)
def _grammemes(word: str) -> frozenset[str]:
    """Give the likeliest tags of a word that the Russian dictionary has."""
    is_known = RUSSIAN.fullmatch(word) and analyzer().word_is_known(word)
    return frozenset(analyzer().parse(word)[0].tag.grammemes if is_known else ())


def _share_stem(first: str, second: str) -> bool:
    sizes = range(Prefix.similarity(first, second), MIN_STEM - 1, -1)
    return any(ENDING.fullmatch(first[size:]) and ENDING.fullmatch(second[size:]) for size in sizes)


def _shortens(short: Word, full: Word) -> bool:
    """Tell J. for John, Univ. for University, and St or Mt for Saint or Mount."""
    if short.is_clipped and sketch(full.text).startswith(sketch(short.text)):
        return True
    letters = iter(full.text)
    is_contracted = VOWELS.isdisjoint(short.text) and not short.is_acronym and short.text[-1] == full.text[-1]
    return is_contracted and all(letter in letters for letter in short.text)


def _are_english_words(first: str, second: str) -> bool:
    """Tell hypotension and hypertension from a typo, which is far rarer than its word."""
    if not (first.isascii() and second.isascii()):
        return False
    from wordfreq import zipf_frequency  # it reads its list on the first call

    rarer, commoner = sorted(zipf_frequency(word, "en") for word in (first, second))
    return rarer >= max(MIN_WORD_ZIPF, commoner - TYPO_ZIPF_GAP)


def _is_typo(first: str, second: str) -> bool:
    shorter, longer = sorted((len(first), len(second)))
    if OSA.distance(first, second) > 1 + (shorter >= MIN_TWO_TYPOS):
        return False
    if sorted(first) == sorted(second):
        return longer >= MIN_STEM
    if shorter == longer and first[1:2] != second[1:2] and not VOWELS.issuperset(first[1] + second[1]):
        return False  # Iceland is not Ireland
    return longer >= MIN_TYPO  # nor Iran Iraq
