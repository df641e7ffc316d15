"""Telling Russian from other text, for the systems that know nothing else."""

import re
from collections import Counter
from collections.abc import Iterable

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # a Chinese character or a kana counts as a word
LETTERS = rf"[^\W\d_{UNSPACED}]+"
# Links, addresses, user names, initials and the т. е. of abbreviations tell no language.
WORD = re.compile(rf"(?:https?://|www\.|@)\S+|[^\W{UNSPACED}]\.|([{UNSPACED}]|{LETTERS}(?:-{LETTERS})*)")
CYRILLIC = re.compile("[\u0400-\u052f]")
# Ukrainian, Belarusian, Serbian and Kazakh have letters that Russian lacks, even in its spelling before 1918,
# which has і before a vowel. Bulgarian has ъ before a consonant, and words of its own.
OTHER_CYRILLIC = re.compile(
    r"(?![а-яёѣѳѵ]|і[аеиоуэюяйѣ])[\u0400-\u052f]|ъ[бвгджзклмнпрстфхцчшщ]"
    r"|^(?:е|се|са|ще|това|този|тази|като|беше|който)$"
)
MAX_OTHER_CYRILLIC_SHARE = 0.1  # of the Cyrillic words
SHORT_WORDS, LONG_WORDS = 2, 20  # a short text may be a name or an OK, and a long one cannot be
MIN_CYRILLIC_SHARES = {False: 0.15, True: 0.5}  # of the words, by whether the text is long
MAX_OTHER_WORDS, MAX_OTHER_SHORT_TEXTS = 0.1, 1 / 3  # shares of all the words, and of all the texts


def first_other_text(texts: Iterable[str], min_short_texts: int = 1) -> str | None:
    """Give a text in another language, if one of these is long, or if they are a large part of all."""
    counts, firsts = Counter[str](), dict[str, str]()
    for text in texts:
        if not (words := list(filter(None, WORD.findall(text.lower())))):
            continue
        counts.update(texts=1, words=len(words))
        if not _are_russian(words):
            if len(words) >= LONG_WORDS:
                return text
            kind, weight = ("short", 1) if len(words) <= SHORT_WORDS else ("other", len(words))
            counts[kind] += weight
            firsts.setdefault(kind, text)
    if counts["other"] > MAX_OTHER_WORDS * counts["words"]:
        return firsts["other"]
    are_many = counts["short"] > max(MAX_OTHER_SHORT_TEXTS * counts["texts"], min_short_texts - 1)
    return firsts["short"] if are_many else None


def _are_russian(words: list[str]) -> bool:
    cyrillic = list(filter(CYRILLIC.search, words))
    others = len(list(filter(OTHER_CYRILLIC.search, cyrillic)))
    is_other = others > max(1, MAX_OTHER_CYRILLIC_SHARE * len(cyrillic))  # one may be a foreign name
    return len(cyrillic) >= MIN_CYRILLIC_SHARES[len(words) >= LONG_WORDS] * len(words) and not is_other
