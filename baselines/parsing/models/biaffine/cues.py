"""What a word's spelling says of it. Subwords hide its ending, which carries most of its morphology."""

import html
import re
import unicodedata
from functools import lru_cache

from baselines.corpora.morphology import analyzer

INVISIBLE = re.compile("[\u0300\u0301\u00ad\u200b-\u200f\u2060\ufeff]")
MARKS = {"``": '"', "''": '"', "--": "—"}  # as some treebanks write them
RUSSIAN = re.compile("[а-яё]+(-[а-яё]+)*")
MAX_ENDING = 4
MAX_CHARACTERS = 40


def plain(word: str) -> str:
    """Remove stress marks and other spellings that would only break a word into rare subwords."""
    word = INVISIBLE.sub("", unicodedata.normalize("NFC", html.unescape(word))) or word
    return MARKS.get(word, word)


@lru_cache(maxsize=100_000)
def cues_of(word: str, pymorphy: bool) -> tuple[str, ...]:
    word = plain(word)[-MAX_CHARACTERS:]
    lower = word.lower()
    shape = re.sub(r"(..)\1+", r"\1", "".join(map(unicodedata.category, word)))
    cues = [f"word:{lower}", f"shape:{shape}", f"script:{unicodedata.name(word[0], '').partition(' ')[0]}"]
    cues += [f"ending:{lower[-size:]}" for size in range(1, min(MAX_ENDING + 1, len(lower)))]
    if pymorphy and RUSSIAN.fullmatch(lower):
        cues += _analyses(lower)
    return tuple(sorted(set(cues)))


def _analyses(word: str) -> list[str]:
    """Describe the likeliest analysis in pymorphy3's dictionary, and all that are possible."""
    parses = analyzer().parse(word)
    cues = [f"lemma:{parses[0].normal_form}", f"known:{parses[0].is_known}"]
    cues += [f"likeliest:{grammeme}" for grammeme in parses[0].tag.grammemes]
    for tag in (parse.tag for parse in parses):
        cues += [f"possible:{grammeme}" for grammeme in tag.grammemes]
        cues.append(f"agreement:{tag.case},{tag.number},{tag.gender}")
    return cues
