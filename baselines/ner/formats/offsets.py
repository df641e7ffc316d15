"""From a file's offsets to spans that hold their own text."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from baselines.core.errors import UserError
from baselines.core.files import offsets
from baselines.core.files.matching import squeezed
from baselines.core.files.offsets import Bounds, Counting, Named, crlf_as_one, utf16_units
from baselines.ner import bio
from baselines.ner.formats.names import find_names
from baselines.ner.formats.raw import WORD, RawDocument, RawSpan
from baselines.ner.spans import Entity, Span, Spans, in_order, type_key
from baselines.ner.splitting import UNSPACED

COUNTINGS = (
    *offsets.COUNTINGS,
    offsets.FROM_ONE,
    Counting("UTF-16 units, and CRLF as one, as a browser does", lambda c: crlf_as_one(c) * utf16_units(c)),
    Counting("a line break as two, as if the text had CRLF", lambda c: 1 + (c == "\n")),
)
ACCENTS = re.compile("[\u0300-\u036f]")

RECOUNTED = "recounted the offsets of %d files, whose spans' own texts show that they count"
KEPT = "kept the offsets of %d spans whose own text is another form of their words"
TRIMMED = "trimmed whitespace from the edges of %d spans"
BLANK = "left out %d spans that hold only whitespace"
ABSENT = "left out %d names that their texts lack"

log = logging.getLogger(__name__)


class Tidied(tuple[Span, ...]):
    """Spans that were trimmed, for `validate` to see how the file gave them."""

    given: Spans = ()


class SpanReader:
    """Reads the spans of one file, all counted in one way, and gives one warning for each kind of change."""

    def __init__(self, *, takes_lemmas: bool = True) -> None:
        self._takes_lemmas, self._counts, self._first = takes_lemmas, Counter[str](), dict[str, str]()
        self._proven: Counting | None = None

    def prove(self, documents: Sequence[tuple[RawDocument, str]]) -> Self:
        """Find the counting. Each of the file's documents comes with the text that its offsets point into."""
        self._proven = None
        if all(_holds_quotes(raw, text) for raw, text in documents):
            return self
        quoted = [
            (text, [Named(span.quote, span.start, span.stop, raw.where) for span in raw.spans if span.quote])
            for raw, text in documents
        ]
        if counting := offsets.proven_counting(quoted, _proves, COUNTINGS):
            self._proven = counting
            self._note(f"{RECOUNTED} {counting.name}", documents[0][0].where)
        return self

    def read(self, raw: RawDocument, text: str) -> Spans:
        if not (given := self.placed(raw, text)):
            return ()
        trimmed = list(self._trimmed(given, text, raw.where))
        firsts: dict[tuple[int, int, str], Span] = {}
        for span in trimmed:  # a span that is listed twice counts once, with the first spelling of its type
            firsts.setdefault((span.start, span.stop, type_key(span.type)), span)
        if trimmed == given:
            return tuple(in_order(firsts.values()))
        tidied = Tidied(in_order(firsts.values()))
        tidied.given = tuple(given)
        return tidied

    def placed(self, raw: RawDocument, text: str) -> list[Span]:
        """Give each span as it is listed, with its offsets in characters."""
        if raw.tags:
            return _over_words(raw, text)
        if raw.names:
            spans, missing = find_names(text, raw.names)
            for name in missing:
                self._note(ABSENT, f"{raw.where}: {name[:80]!r}")
            return list(spans)
        given = [(span.start, span.stop) for span in raw.spans]
        found = (self._proven or raw.countings[0]).in_characters(text, given)
        if len(raw.countings) > 1 and not any(span.quote for span in raw.spans):
            _require_own_counting(raw, text, found, raw.countings[1].in_characters(text, given))
        pairs = zip(raw.spans, found, strict=True)
        return [self._checked(span, at, text, raw) for span, at in pairs]

    def warn(self, source: object) -> None:
        for kind, count in self._counts.items():
            log.warning("%s: %s. The first: %s", source, kind % count, self._first[kind])

    def _checked(self, span: RawSpan, at: Bounds | None, text: str, raw: RawDocument) -> Span:
        where = span.where or raw.where
        if at is None:
            end = "the end is inclusive" if raw.countings[0].stop else "stop is exclusive"
            raise UserError(
                f"{where}: the span {span.start}-{span.stop} is empty or outside its text of {len(text)} "
                f"characters. Count characters, not bytes, from 0; {end}."
            )
        held = text[at[0] : at[1]]
        if span.quote and not self._proven and not _fits(held, span.quote):
            if not (self._takes_lemmas and _may_be_lemma(span.quote, held) and not cuts_a_word(text, at)):
                raise UserError(
                    f"{where}: the span {span.start}-{span.stop} holds {held[:80]!r}, not its own text "
                    f"{span.quote[:80]!r}, and no one way of counting fits all spans of the file. Count "
                    "characters from 0, with an exclusive stop. If the offsets are right, mend the text."
                )
            self._note(KEPT, f"{where}: {held!r} for {span.quote!r}")
        return Span(*at, span.type) if span.score is None else Entity(*at, span.type, held, span.score)

    def _trimmed(self, spans: Iterable[Span], text: str, where: str) -> Iterator[Span]:
        for span in spans:
            held = text[span.start : span.stop]
            if held != held.strip():
                self._note(TRIMMED if held.strip() else BLANK, f"{where}: {held!r}")
                start, stop = span.stop - len(held.lstrip()), span.start + len(held.rstrip())
                span = span._replace(start=start, stop=stop)
            if held.strip():
                yield span

    def _note(self, kind: str, example: str) -> None:
        self._counts[kind] += 1
        self._first.setdefault(kind, example)


def _holds_quotes(raw: RawDocument, text: str) -> bool:
    """Tell whether its tool's own way of counting fits."""
    spans = [span for span in raw.spans if span.quote]
    found = raw.countings[0].in_characters(text, [span[:2] for span in spans]) if spans else ()
    return all(at and _fits(text[at[0] : at[1]], span.quote) for at, span in zip(found, spans, strict=True))


def _over_words(raw: RawDocument, text: str) -> list[Span]:
    words = [match.span() for match in WORD.finditer(text)]
    if wrong := [len(tags) for tags in raw.tags if len(tags) != len(words)]:
        raise UserError(
            f"{raw.where}: {wrong[0]} tags for the {len(words)} tokens of {text[:60]!r}. "
            "Give one tag for each token, or give the tokens too."
        )
    return [span for tags in raw.tags for span in bio.tags_to_spans(tags, words)]


def _require_own_counting(
    raw: RawDocument, text: str, own: Sequence[Bounds | None], other: Sequence[Bounds | None]
) -> None:
    def whole(way: Sequence[Bounds | None]) -> int:
        return sum(is_whole(text, at) for at in way if at)

    if own != other and whole(own) < whole(other):
        raise UserError(
            f"{raw.where}: this tool's offsets count {raw.countings[0].name}, but these seem to count "
            f'{raw.countings[1].name}. Give each span its "text", or count characters with read_as=jsonl.'
        )


def is_whole(text: str, bounds: Bounds) -> bool:
    """Tell whether a span starts where a word starts, and ends where one ends."""
    start, stop = bounds
    is_inside = 0 <= start < stop <= len(text)
    return is_inside and (text[start] + text[stop - 1]).isalnum() and not cuts_a_word(text, bounds)


def cuts_a_word(text: str, bounds: Bounds) -> bool:
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in bounds)


def cuts_a_spaced_word(text: str, bounds: Bounds) -> bool:
    """In a script with no spaces, a word may end anywhere."""
    return cuts_a_word(text, bounds) and not UNSPACED.search(text, bounds[0] - 1, bounds[1] + 1)


def _may_be_lemma(quote: str, held: str) -> bool:
    """«Лев Толстой» may stand for «Льва Толстого»: the words start alike."""
    return [word[0] for word in _plain(quote).split()] == [word[0] for word in _plain(held).split()]


def _proves(held: str, quote: str) -> bool:
    """A shift by one would put the lemma «Омск» on the start of « Омска»."""
    return held == quote or (held == held.strip() and _fits(held, quote))


def _fits(held: str, quote: str) -> bool:
    return held == quote or squeezed(_plain(held)) == squeezed(_plain(quote))


def _plain(text: str) -> str:
    """Label Studio writes a line break as a backslash and an n. An uncased model drops accents."""
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("\\n", "\n")).casefold())
