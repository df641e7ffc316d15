"""A rewrite as a diff, with its scores."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from baselines.core.interfaces import Rows
from baselines.core.review import Figure, Label, Line, Mistake, Piece
from baselines.detox.comments import Comments, Rewrite, texts_of

SHOWN = {"j": "J", "sta": "STA", "sim": "SIM", "fl": "FL", "chrf": "chrF"}  # errors sort by the first present
TOKEN = re.compile(r"\w+|\s+|.")
MAX_TOKENS = 1000  # a diff takes quadratic time


def review(examples: Comments, predictions: Mapping[str, Rewrite], rows: Rows) -> Iterator[Mistake]:
    for comment in examples.inputs:
        row = rows.get(comment.id, {})
        if scores := {label: row[name] for name, label in SHOWN.items() if name in row}:
            lines = [Line("rewrite", diff(comment.text, texts_of(predictions[comment.id])[0]))]
            lines += [Line.plain("reference", text) for text in texts_of(examples.gold.get(comment.id, ()))]
            summary = ", ".join(f"{label} {score:.2f}" for label, score in scores.items())
            yield Mistake(comment.id, 1 - next(iter(scores.values())), summary, lines)


def draw(before: str, after: str) -> list[Figure]:
    text, labels = "", []
    for piece in diff(before, after):
        labels += [Label(len(text), len(text) + len(piece.text), mark=piece.mark)] if piece.mark else []
        text += piece.text
    is_cut = any(len(TOKEN.findall(side)) > MAX_TOKENS for side in (before, after))
    edits = Figure(text, labels, caption="Edits of the start" if is_cut else "Edits")
    return [edits, Figure(after, caption="Rewrite")]


def diff(before: str, after: str) -> list[Piece]:
    old, new = (TOKEN.findall(text)[:MAX_TOKENS] for text in (before, after))
    pieces = []
    for edit, a, b, c, d in SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes():
        gone, come = "".join(old[a:b]), "".join(new[c:d])
        pieces += [Piece(gone)] if edit == "equal" else [Piece(gone, "removed"), Piece(come, "added")]
    return [piece for piece in pieces if piece.text]
