"""Rewriting a comment in pieces, if it is too long for a model to read or to write at once."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from baselines.core.errors import some
from baselines.core.files.sentenizer import sentenize
from baselines.detox.comments import Comment, Rewrite, one_line

Fits = Callable[[str], bool]
Write = Callable[[list[str]], list[str | None]]  # None for a text whose rewrite ran into the length limit

# Where a sentence may be cut, from the best place to the worst: between clauses, words or characters.
BREAKS = [re.compile(pattern) for pattern in (r"(?<=[.!?…,;:])\s+", r"\s+", r"(?<=.)(?=.)")]
RETRIES = 2  # in ever smaller pieces

log = logging.getLogger(__name__)


def rewrite_in_pieces(comments: Sequence[Comment], fits: Fits, write: Write) -> dict[str, Rewrite]:
    """A piece that the model never finishes is kept, since a cut rewrite would lose the rest of it."""
    fits = cache(fits)
    pieces = {comment.id: list(split(comment.text, fits)) for comment in comments}
    written: dict[str, str | None] = {}

    def unfinished(comment: Comment, piece: slice) -> bool:
        return written[comment.text[piece]] is None

    for retry in range(RETRIES + 1):
        for comment in comments if retry else ():
            pieces[comment.id] = [
                part
                for piece in pieces[comment.id]
                for part in (
                    parts(comment.text, piece, BREAKS[:-1]) if unfinished(comment, piece) else [piece]
                )
            ]
        texts = dict.fromkeys(comment.text[piece] for comment in comments for piece in pieces[comment.id])
        if new := [text for text in texts if text not in written]:
            written.update(zip(new, write(new), strict=True))
    if kept := [c.id for c in comments if any(unfinished(c, piece) for piece in pieces[c.id])]:
        log.warning(
            "The model wrote on without end, even for a few words, so %d comments keep such words: %s.",
            *(len(kept), some(kept)),
        )
    return {comment.id: joined(comment.text, pieces[comment.id], written) for comment in comments}


def split(text: str, fits: Fits, whole: slice | None = None) -> Iterator[slice]:
    """Yield the text whole if it fits, or else its sentences, halving those that do not fit either.

    Sentences are not packed together, since a model that learned from short comments would drop some.
    """
    whole = whole or slice(len(text) - len(text.lstrip()), len(text.rstrip()))
    if len(text[whole]) > 1 and not fits(text[whole]):
        for part in parts(text, whole):
            yield from split(text, fits, part)
    elif text[whole]:
        yield whole


def parts(text: str, whole: slice, breaks: Sequence[re.Pattern[str]] = BREAKS) -> list[slice]:
    """Give the sentences or, of one sentence, the halves. No part starts or ends with whitespace."""
    sentences = [
        slice(whole.start + line.start() + found.start, whole.start + line.start() + found.stop)
        for line in re.finditer(r"\S(?:.*\S)?", text[whole])
        for found in sentenize(line[0])
    ]
    if len(sentences) > 1:
        return sentences
    for pattern in breaks:
        if gaps := list(pattern.finditer(text[whole])):
            gap = min(gaps, key=lambda gap: abs(2 * gap.start() - whole.stop + whole.start))
            return [slice(whole.start, whole.start + gap.start()), slice(whole.start + gap.end(), whole.stop)]
    return [whole]


def joined(text: str, pieces: Sequence[slice], written: dict[str, str | None]) -> str:
    """Keep the whitespace before each piece, unless its rewrite is empty."""
    kept, done = [], 0
    for piece in pieces:
        if new := text[piece] if (own := written[text[piece]]) is None else own:
            kept += [text[done : piece.start], new]
        done = piece.stop
    return one_line("".join(kept))
