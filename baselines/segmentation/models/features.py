"""The possible boundaries of a text, and what the classifier sees at each.

A text is cut into atoms: runs of letters, runs of digits, and single signs. A token is one or more atoms.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import regex
from razdel.segmenters.sokr import HEAD_SOKRS, SOKRS

from baselines.core.files.offsets import Bounds
from baselines.core.files.sentenizer import sentenize
from baselines.core.files.tokenizer import tokenize

# Each character of a script without spaces is an atom. An emoji or a letter keeps its modifiers.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
SPACE = r"\s\x1c-\x1f"  # all that Python takes for white space
LETTER = rf"[\p{{L}}--[{UNSPACED}]]"
MARK = r"[\p{M}\p{Emoji_Modifier}\u00ad\u200c\u200d]"
ATOM = regex.compile(rf"(?V1){LETTER}(?:{LETTER}|{MARK})*|\d+|(?:[^{SPACE}]\u200d)*[^{SPACE}]{MARK}*")
EMOJI = regex.compile(r"\p{Extended_Pictographic}|\p{Regional_Indicator}")
LINE_BREAK = regex.compile(r"\r\n|[\n\v\f\r\x85\u2028]")
CLOSING = regex.compile(r'[\p{Sentence_Terminal}\p{Pe}\p{Pf}…;"]')
VOWEL = regex.compile("[аеёиоуыэюяaeiouy]")
ADDRESS = regex.compile(r"://|^www\.|\w@\w|\w\.[a-z]{2,4}(/|\W*$)")
MAX_WORD_CHARACTERS = 20

# What comes before an atom.
NOTHING, SPACES, LINE, PARAGRAPH = "-", "_", "n", "p"
# The strongest sign that a sentence ends at a boundary. Each has a threshold of its own.
RAZDEL, PUNCTUATION, NO_CUE = range(3)

# A feature joins attributes of the atoms around a boundary: atom -1 is before it, and atom 0 after it.
# Each also has the gap before atom 0.
# Stored weights name a template by its place here, so a new one goes at the end.
TEMPLATES = (
    "",
    "shape-1",
    "shape0",
    "word-1",
    "word0",
    "shape-1 shape0",
    "word-1 shape0",
    "shape-1 word0",
    "word-1 word0",
    "ending-1 shape0",
    "shape-1 ending0",
    "shape-2 gap-1 shape-1 shape0",
    "shape-1 shape0 gap1 shape1",
    "shape-2 gap-1 shape-1 shape0 gap1 shape1",
    "shape-3 shape-2 shape-1 shape0",
    "shape-1 shape0 shape1 shape2",
    "word-2 shape-1",
    "word-2 shape-1 shape0",
    "shape0 word1",
    "word-1 shape0 shape1",
    "shape-2 shape-1 word0",
    "repeats0",
    "repeats0 shape0",
    "chunk-1",
    "chunk-1 shape0",
    "chunk-1 shape-1 shape0",
    "chunk0 shape-1",
    "razdel0",
    "razdel0 shape-1",
    "razdel0 shape0",
    "razdel0 shape-1 shape0",
    "razdel0 group-1 group0",
    "group-1 group0",
    "abbreviation-2 shape-1",
    "abbreviation-2 shape-1 group0",
)
_PARTS = {str(number): ["gap0", *template.split()] for number, template in enumerate(TEMPLATES)}
_PLACES = {
    part: (name, int(at))
    for parts in _PARTS.values()
    for part, name, at in regex.findall(r"(([a-z]+)(-?\d))", " ".join(parts))
}
_REACH = max(abs(at) for _, at in _PLACES.values())

Feature = tuple[str, ...]  # a template's number, and the values of its attributes


class Form(NamedTuple):
    """The attributes of an atom that do not depend on its neighbours."""

    word: str
    ending: str
    abbreviation: str
    shape: str
    group: str


class Boundaries:
    """There is one before each atom of the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.atoms: list[Bounds] = [match.span() for match in ATOM.finditer(text)]
        between = (text[left[1] : right[0]] for left, right in pairwise(self.atoms))
        self.gaps = [PARAGRAPH, *map(_gap, between)][: len(self.atoms)]
        self._razdel_sentences = {sentence.start for sentence in sentenize(text)}

    def cues(self) -> list[int]:
        text, starts = self.text, self._razdel_sentences
        cues = (
            RAZDEL if start in starts else PUNCTUATION if _is_closing(text[before]) else NO_CUE
            for (before, _), (start, _) in pairwise(self.atoms)
        )
        return [NO_CUE, *cues][: len(self.atoms)]

    def features(self) -> Iterator[Feature]:
        """Give the first template's feature at every boundary, then the second's, and so on."""
        if not self.atoms:
            return iter(())
        size, edge = len(self.atoms), [""] * _REACH
        columns = {name: [*edge, *values, *edge] for name, values in self._attributes().items()}
        shifted = {
            part: columns[name][_REACH + at : _REACH + at + size] for part, (name, at) in _PLACES.items()
        }
        rows = (zip(repeat(number), *map(shifted.__getitem__, parts)) for number, parts in _PARTS.items())
        return chain.from_iterable(rows)

    def _attributes(self) -> dict[str, Sequence[str]]:
        forms = [_form(self.text[start:stop][:MAX_WORD_CHARACTERS]) for start, stop in self.atoms]
        sentences, tokens = self._razdel_sentences, {start for start, _ in tokenize(self.text)}
        return {
            **dict(zip(Form._fields, zip(*forms, strict=True), strict=True)),
            # Treebanks have no line breaks to learn from, so one is taken for a space.
            "gap": [NOTHING if gap == NOTHING else SPACES for gap in self.gaps],
            "repeats": ["no", *("yes" if a.word == b.word else "no" for a, b in pairwise(forms))],
            "chunk": list(self._chunks()),
            "razdel": ["s" if a in sentences else "t" if a in tokens else "-" for a, _ in self.atoms],
        }

    def _chunks(self) -> Iterator[str]:
        """Say of each atom whether it is a part of an address, a mention or a hashtag."""
        firsts = [index for index, gap in enumerate(self.gaps) if gap != NOTHING]
        for first, stop in pairwise([*firsts, len(self.atoms)]):
            chunk = self.text[self.atoms[first][0] : self.atoms[stop - 1][1]]
            is_address = stop - first > 2 and ADDRESS.search(chunk)
            yield from repeat(
                chunk[0] if chunk[0] in "@#" else "address" if is_address else "-", stop - first
            )


@lru_cache(1000)
def _is_closing(character: str) -> bool:
    return bool(CLOSING.match(character))


@lru_cache(1000)
def _gap(between: str) -> str:
    breaks = len(LINE_BREAK.findall(between)) + 2 * between.count("\u2029")
    return (SPACES, LINE, PARAGRAPH)[min(breaks, 2)] if between else NOTHING


@lru_cache(100_000)
def _form(text: str) -> Form:
    word, shape = "0" * min(len(text), 5) if text.isdecimal() else text.lower(), _shape(text)
    group = "end" if shape in ".?!…" else shape[0] if shape[0].isalnum() else "sign"
    return Form(word, word[-2:], _abbreviation(word), shape, group)


def _abbreviation(word: str) -> str:
    """Say how like an abbreviation a word is. One of razdel's lists has those that precede a name."""
    if word in HEAD_SOKRS or word in SOKRS:
        return "leading" if word in HEAD_SOKRS else "listed"
    if not word.isalpha():
        return "-"
    return str(min(len(word), 4)) if VOWEL.search(word) else "consonants"


def _shape(form: str) -> str:
    """A sign stands for itself. A word is known by its case, its script and whether it is one letter."""
    if EMOJI.match(form):
        return "emoji"
    if form.isdecimal():
        return "0"
    if not form[0].isalpha():
        return form[0]
    case = "AA" if form.isupper() else "Aa" if form[0].isupper() else "aa"
    return case[: len(form)] + "l" * form.isascii()
