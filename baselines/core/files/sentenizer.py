"""razdel's sentences, in linear time."""

from collections.abc import Iterator
from typing import Any

from razdel.segmenters.sentenize import BULLET_SIZE, SentSegmenter

HEAD = BULLET_SIZE + 1  # the rules read a sentence so far only to tell whether it is a list's bullet


class Sentenizer(SentSegmenter):  # type: ignore[misc]
    """razdel copies the sentence at each full stop that does not end it, as in "слово г. слово г. …"."""

    def segment(self, parts: Iterator[Any]) -> Iterator[str]:
        pieces = [next(parts)]
        head = pieces[0][:HEAD]
        for split in parts:
            split.buffer, right = head, next(parts)
            if self.join(split):
                pieces += split.delimiter, right
                head = (head + split.delimiter + right)[:HEAD]
            else:
                yield "".join([*pieces, split.delimiter])
                pieces, head = [right], right[:HEAD]
        yield "".join(pieces)


sentenize = Sentenizer()
