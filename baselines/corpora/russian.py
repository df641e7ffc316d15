"""Telling Russian from other text, for the systems that know nothing else."""

import re
from collections.abc import Iterable

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # a Chinese character or a kana counts as a word
LETTERS = rf"[^\W\d_{UNSPACED}]+"
# Links, addresses and user names are in no language.
WORD = re.compile(rf"(?:https?://|www\.|@)\S+|([{UNSPACED}]|{LETTERS}(?:-{LETTERS})*)")
CYRILLIC = re.compile("[\u0400-\u052f]")
# Ukrainian, Belarusian, Serbian and Kazakh have letters that Russian lacks, even in its spelling before 1918,
# which has і before a vowel. Bulgarian has only words of its own.
OTHER_CYRILLIC = re.compile(
    r"(?![а-яёѣѳѵ]|і[аеиоуэюяйѣ])[\u0400-\u052f]|^(?:е|се|са|ще|във|със|това|този|тази|като|беше|който)$"
)
MIN_CYRILLIC_SHARE = 0.15  # of the words. Russian text may be full of Latin names and terms.
MAX_OTHER_CYRILLIC_SHARE = 0.1  # of the Cyrillic words
LONG_TEXT_WORDS = 20  # a shorter text among Russian ones may be a name, a title or a quotation
MAX_OTHER_SHARE = 0.1  # of the texts


def first_other_text(texts: Iterable[str]) -> str | None:
    """Give a text in another language, if one of these is long, or if they are many."""
    others, worded, first = 0, 0, None
    for text in texts:
        if words := list(filter(None, WORD.findall(text.lower()))):
            worded += 1
            if not _are_russian(words):
                if len(words) >= LONG_TEXT_WORDS:
                    return text
                others, first = others + 1, first or text
    return first if others > MAX_OTHER_SHARE * worded else None


def _are_russian(words: list[str]) -> bool:
    cyrillic = list(filter(CYRILLIC.search, words))
    others = len(list(filter(OTHER_CYRILLIC.search, cyrillic)))
    is_other = others > max(1, MAX_OTHER_CYRILLIC_SHARE * len(cyrillic))  # one may be a foreign name
    return len(cyrillic) >= MIN_CYRILLIC_SHARE * len(words) and not is_other
