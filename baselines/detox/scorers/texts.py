"""The records that our own STA and FL scorers learn from."""

from dataclasses import dataclass

from baselines.core.interfaces import Examples

MAX_TOKENS = 512  # where the organisers cut a text for a scorer


@dataclass(frozen=True)
class Text:
    id: str
    text: str
    comment: str  # the id of the comment that it came from
    is_reference: bool = False  # or a corrupted copy of one


# Gold is the label, 0 or 1, and a prediction is the probability of label 1.
Texts = Examples[Text, float]
