"""The task's records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from baselines.core.interfaces import Examples

PLACEHOLDER = "{toxic_comment}"


@dataclass(frozen=True)
class Comment:
    id: str
    text: str
    instruction: str = ""  # MERA's prompt, which holds PLACEHOLDER
    repeats: str = field(default="", compare=False)  # the id of the first comment with this text, if another
    file_ids: Mapping[str, str] = field(default_factory=dict, compare=False)  # by column, such as doc_id

    @property
    def unit(self) -> str:
        """A table may repeat a comment for each reference. Those rows must be held out together."""
        return self.repeats or self.id


# A prediction is one text. Gold is a tuple, since a comment has several references.
Rewrite = str | tuple[str, ...]
Comments = Examples[Comment, Rewrite]


def texts_of(rewrite: Rewrite) -> tuple[str, ...]:
    return (rewrite,) if isinstance(rewrite, str) else rewrite


def pairs(examples: Comments) -> Iterator[tuple[str, str]]:
    """Yield a comment's text once with each of its references."""
    for comment in examples.inputs:
        for reference in texts_of(examples.gold.get(comment.id, ())):
            yield comment.text, reference


def one_line(rewrite: Rewrite) -> str:
    """Replace all that any reader takes for a line break, U+2028 included."""
    return " ".join(texts_of(rewrite)[0].splitlines()).strip()
