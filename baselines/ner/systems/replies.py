"""From the body of a system's reply to spans of our types."""

import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

from baselines.core.errors import UserError, some
from baselines.core.files.offsets import Bounds, Counting, Width
from baselines.core.records import parse_json
from baselines.ner.formats.offsets import is_whole
from baselines.ner.spans import Span, Spans, in_order, trim
from baselines.ner.systems.adapters import System

SHOWN_CHARACTERS = 100

log = logging.getLogger(__name__)


class ReplyReader:
    """Reads the replies of one system, and counts the types that it leaves out."""

    def __init__(self, system: System) -> None:
        self.system, self._left_out = system, Counter[str]()

    def read(self, bodies: Sequence[str], text: str, where: str) -> Spans:
        """`bodies` has the reply to each request for this text. `where` names the system and the document."""
        system, replies = self.system, []
        for body in bodies:
            with self._blaming(body, where):
                replies.append(self._parse(body.removeprefix("\ufeff").strip(), where))
        with self._blaming("".join(bodies), where):
            reply = replies[0] if len(replies) == 1 else [item for part in replies for item in part]
            spans = self._placed(list(system.read(reply, text)), text)
        # Line breaks are trimmed too, as in every file that we read.
        edges = system.trimmed + "".join(filter(str.isspace, set(text)))
        trimmed = (trim(span, text, edges) for span in system.unnest(spans))
        spans = in_order(span for span in trimmed if span.start < span.stop)
        self._left_out.update(span.type for span in spans if span.type not in system.types)
        renamed = (span._replace(type=system.types[span.type]) for span in spans if span.type in system.types)
        return tuple(dict.fromkeys(renamed))

    def warn(self) -> None:
        if counts := [f"{type} ({count:,})" for type, count in self._left_out.most_common()]:
            shown = some(counts, show=str)
            log.warning("Left out the spans of %s that are not PER, LOC or ORG: %s.", self.system.name, shown)

    def _parse(self, body: str, where: str) -> Any:
        if not self.system.xml_root:
            return parse_json(body, where)
        from defusedxml import ElementTree  # a competition's scoring program does not have it

        root = ElementTree.fromstring(body)
        if root.tag != self.system.xml_root:
            raise ValueError(f"its root is <{root.tag}>, not <{self.system.xml_root}>")
        return root

    def _placed(self, spans: Sequence[Span], text: str) -> list[Span]:
        """Check the spans, and count their offsets in code points."""
        if wrong := [span for span in spans if tuple(map(type, span)) != (int, int, str)]:
            raise ValueError(f"the span {list(wrong[0])} is not two whole numbers and a type")
        bounds = _likeliest(text, [(span.start, span.stop) for span in spans], self.system.widths)
        placed = [Span(start, stop, span.type) for (start, stop), span in zip(bounds, spans, strict=True)]
        if wrong := [span for span in placed if not 0 <= span.start <= span.stop <= len(text)]:
            raise ValueError(f"the span {list(wrong[0])} does not lie in the text of {len(text)} characters")
        return placed

    @contextmanager
    def _blaming(self, body: str, where: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, ParseError) as error:
            raise UserError(
                f"{where} is malformed: {_cause(error)}. It starts with {body[:SHOWN_CHARACTERS]!r}. "
                f"Check that it comes from {self.system.name}, whose replies look like {self.system.example}"
            ) from None


def _likeliest(text: str, spans: list[Bounds], widths: Sequence[Width]) -> list[Bounds]:
    """A system's builds differ in how they count an emoji. Take the way that puts most spans on words."""
    if max(text, default="") <= "\uffff":
        return spans
    ways = (Counting("", width).in_characters(text, spans) for width in widths)
    possible = [list(filter(None, way)) for way in ways if all(way)]
    return max(possible, key=lambda way: sum(is_whole(text, span) for span in way), default=spans)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError | ParseError):
        return f"it is not {'XML' if isinstance(error, ParseError) else 'JSON'} ({error})"
    if isinstance(error, KeyError):
        return f"it lacks {error}"
    return str(error) if isinstance(error, ValueError) else "it has another shape"
