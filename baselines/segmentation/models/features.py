"""The possible boundaries of a text, and what the classifier sees at each.

A text is cut into atoms: runs of letters, runs of digits, and single signs. A boundary may lie before any atom.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, repeat

import razdel
import regex

from baselines.core.offsets import Bounds

# Each character of a script without spaces is an atom. An emoji keeps its modifiers, and a letter its accents.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
SPACE = r"\s\x1c-\x1f"  # all that Python takes for white space
LETTER = rf"[\p{{L}}--[{UNSPACED}]]"
MARK = r"[\p{M}\p{Emoji_Modifier}\u00ad\u200c\u200d]"
ATOM = regex.compile(rf"(?V1){LETTER}(?:{LETTER}|{MARK})*|\d+|(?:[^{SPACE}]\u200d)*[^{SPACE}]{MARK}*")
EMOJI = regex.compile(r"\p{Extended_Pictographic}|\p{Regional_Indicator}")
LINE_BREAK = regex.compile(r"\r\n|[\n\v\f\r\x85\u2028]")
DIGIT = regex.compile(r"\d")
ADDRESS = regex.compile(r"://|^www\.|\w@\w|\w\.[a-z]{2,4}(/|\W*$)")
MAX_WORD_CHARACTERS = 20

# What comes before an atom.
NOTHING, SPACES, LINE, PARAGRAPH = "-", "_", "n", "p"

# A feature joins attributes of the atoms around a boundary. Atom 0 follows the boundary, and atom -1 is before it.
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
)
_PARTS = [[(name, int(at)) for name, at in regex.findall(r"([a-z]+)(-?\d)", t)] for t in TEMPLATES]
_REACH = max(abs(at) for parts in _PARTS for _, at in parts)


class Boundaries:
    """There is one before each atom of the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.atoms: list[Bounds] = [match.span() for match in ATOM.finditer(text)]
        between = (text[left[1] : right[0]] for left, right in pairwise(self.atoms))
        self.gaps = [PARAGRAPH, *map(_gap, between)][: len(self.atoms)]

    def features(self) -> Iterator[Iterator[str]]:
        """For each template, give its feature at every boundary."""
        size, edge = len(self.atoms), [""] * _REACH
        columns = {name: [*edge, *values, *edge] for name, values in self._attributes().items()}
        spaced = columns["gap"][_REACH : _REACH + size]
        for number, parts in enumerate(_PARTS):
            shifted = (columns[name][_REACH + at : _REACH + at + size] for name, at in parts)
            yield map(" ".join, zip(repeat(str(number)), spaced, *shifted))

    def _attributes(self) -> dict[str, list[str]]:
        forms = [self.text[start:stop][:MAX_WORD_CHARACTERS] for start, stop in self.atoms]
        words = list(map(_word, forms))
        sentences = {sentence.start for sentence in razdel.sentenize(self.text)}
        tokens = {token.start for token in razdel.tokenize(self.text)}
        return {
            "word": words,
            "ending": [word[-2:] for word in words],
            "shape": list(map(_shape, forms)),
            # Treebanks have no line breaks to learn from, so one is taken for a space.
            "gap": [NOTHING if gap == NOTHING else SPACES for gap in self.gaps],
            "repeats": ["no", *("yes" if a == b else "no" for a, b in pairwise(words))],
            "chunk": list(self._chunks()),
            "razdel": ["s" if a in sentences else "t" if a in tokens else "-" for a, _ in self.atoms],
        }

    def _chunks(self) -> Iterator[str]:
        """Say of each atom whether the characters between its spaces are an address, a mention or a hashtag."""
        firsts = [index for index, gap in enumerate(self.gaps) if gap != NOTHING]
        for first, stop in pairwise([*firsts, len(self.atoms)]):
            chunk = self.text[self.atoms[first][0] : self.atoms[stop - 1][1]]
            is_address = stop - first > 2 and ADDRESS.search(chunk)
            yield from repeat(chunk[0] if chunk[0] in "@#" else "address" if is_address else "-", stop - first)


@lru_cache(1000)
def _gap(between: str) -> str:
    breaks = len(LINE_BREAK.findall(between)) + 2 * between.count("\u2029")
    return (SPACES, LINE, PARAGRAPH)[min(breaks, 2)] if between else NOTHING


@lru_cache(100_000)
def _word(form: str) -> str:
    return "0" * min(len(form), 5) if form.isdecimal() else form.lower()


@lru_cache(100_000)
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
