"""razdel's tokens, with its rules run only where they can matter."""

import re

import razdel

from baselines.core.files.offsets import Bounds

PLAIN_TOKEN_OR_STRETCH = re.compile(
    r"""
      (?:[а-яё]++|[a-z]++) (?![^\s,.:;?«»"()])  # a word before a space, or a sign that nothing joins to it
    | (?:\d++|\S) (?!\S)                        # a number or one character, before a space
    | [«»"()]
    | (?P<stretch>\S+) (?=(?P<beyond>\s*\S?))   # anything else, up to a space
    """,
    re.IGNORECASE | re.VERBOSE,
)


def tokenize(text: str) -> list[Bounds]:
    """A pattern finds most tokens, and razdel, which is much slower, splits the stretches between them."""
    tokens: list[Bounds] = []
    for match in PLAIN_TOKEN_OR_STRETCH.finditer(text):
        if not match["stretch"]:
            tokens.append(match.span())
            continue
        # Its rules look at the nearest character on each side, even across spaces, as in "1, 2".
        start, stop = match.span()
        first = tokens[-1][1] - 1 if tokens else start
        around = razdel.tokenize(text[first : match.end("beyond")])
        tokens += [(first + t.start, first + t.stop) for t in around if start <= first + t.start < stop]
    return tokens
