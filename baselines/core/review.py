"""A system's errors and answers, in forms that every task can give and every viewer can draw."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

Mark = Literal["", "right", "missed", "spurious", "removed", "added"]


class Piece(NamedTuple):
    text: str
    mark: Mark = ""
    tag: str = ""  # such as an entity's type

    def __str__(self) -> str:
        notes = " ".join(filter(None, (self.mark, self.tag)))
        return f"[{self.text} | {notes}]" if notes else self.text


class Line(NamedTuple):
    label: str
    pieces: Sequence[Piece]

    @classmethod
    def plain(cls, label: str, text: str) -> Self:
        return cls(label, [Piece(text)])


class Mistake(NamedTuple):
    unit: str
    loss: float  # orders the mistakes of one evaluation; the worst has the highest
    summary: str
    lines: Sequence[Line]

    def __str__(self) -> str:
        return "\n".join(f"{label}: {''.join(map(str, pieces))}" for label, pieces in self.lines)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        lines = [Line(label, [Piece(*piece) for piece in pieces]) for label, pieces in record["lines"]]
        return cls(record["unit"], record["loss"], record["summary"], lines)


class Breakdown(NamedTuple):
    """A small table about one system. Each row starts with its label."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]


class Label(NamedTuple):
    """It marks `text[start:stop]` of a figure. Labels may nest or cross."""

    start: int
    stop: int
    tag: str = ""  # written beside the characters; labels with one tag have one colour
    note: str = ""  # shown under the pointer
    mark: Mark = ""


class Arc(NamedTuple):
    """An arrow between two labels, by their indices. With no head, it comes from above."""

    head: int | None
    dependent: int
    tag: str = ""


class Figure(NamedTuple):
    """A text on the page of `serve`. With arcs, only the labelled parts are drawn, in a row."""

    text: str
    labels: Sequence[Label] = ()
    arcs: Sequence[Arc] = ()
    caption: str = ""


def in_context(text: str, start: int, stop: int, marked: Sequence[Piece], width: int = 60) -> list[Piece]:
    """Put what stands for `text[start:stop]` between some characters of its neighbours."""
    left = ("…" if start > width else "") + text[max(start - width, 0) : start]
    right = text[stop : stop + width] + ("…" if stop + width < len(text) else "")
    return [Piece(left), *marked, Piece(right)]
