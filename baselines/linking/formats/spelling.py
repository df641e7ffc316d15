"""Finding a name in a text that may spell it another way."""

import re
from importlib.util import find_spec

Span = tuple[int, int]

SPACED = r"[^\W\u3040-\u9fff]"  # a letter of a script that puts spaces between its words
INSIDE_WORD = re.compile(f"(?<={SPACED})(?={SPACED})")


def occurrences(name: str, text: str) -> list[Span]:
    """Look for whole words first, then for another letter case or Russian form, and last inside words."""
    return as_words(name, text) or _find(_pattern(name), text)


def as_words(name: str, text: str) -> list[Span]:
    whole = f"(?<!{SPACED}){_pattern(name)}(?!{SPACED})"
    return _find(whole, text) or _find(f"(?i){whole}", text) or _inflected(name, text)


def cuts_word(span: Span, text: str) -> bool:
    return any(INSIDE_WORD.match(text, edge) for edge in span)


def holds(span: Span, name: str, text: str) -> bool:
    held = text[span[0] : span[1]]
    return held == name or (not cuts_word(span, text) and as_words(name, held) == [(0, len(held))])


def near(span: Span, name: str, text: str) -> str:
    """Give a name as the text spells it at or near a span, so that it can check the span."""
    if not holds(span, name, text):
        if name in text or not (spans := as_words(name, text)):
            return name
        span = min(spans, key=lambda found: abs(found[0] - span[0]))
    return text[span[0] : span[1]]


def _pattern(name: str) -> str:
    return r"\s+".join(map(re.escape, name.split()))


def _find(pattern: str, text: str) -> list[Span]:
    return [match.span() for match in re.finditer(pattern, text) if match[0]]


def _inflected(name: str, text: str) -> list[Span]:
    if not (re.search("[а-яА-Я]", name) and find_spec("pymorphy3")):  # a scoring program runs without it
        return []
    from baselines.linking.keys import key

    words, count = list(re.finditer(r"\w+", text)), len(re.findall(r"\w+", name))
    spans = (
        (first.start(), last.end()) for first, last in zip(words, words[max(count - 1, 0) :], strict=False)
    )
    return [(start, stop) for start, stop in spans if key(text[start:stop]) == key(name)]
