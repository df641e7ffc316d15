"""Files that list the sentences of a running text, with no ids: CoNLL-U, lines, or a JSON list."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.offsets import Bounds
from baselines.core.ids import RowNumber
from baselines.core.interfaces import Examples
from baselines.segmentation.formats.alignment import Cursor, without_spaces
from baselines.segmentation.segments import RUNNING, Segmentation, Text, Untokenised, joined

TEXT_ID = RowNumber(1)  # of the one text that a file holds
SAME_TEXT = "Check that the predictions are of these inputs, in their order, with every character unchanged."

log = logging.getLogger(__name__)


class Written(NamedTuple):
    """A sentence as its file gives it."""

    where: str
    text: str
    tokens: Sequence[tuple[str, str]] = ()  # the form and the place of each, if the file has tokens
    has_spacing: bool = True

    @property
    def parts(self) -> Sequence[tuple[str, str]]:
        return self.tokens or [(self.text, self.where)]

    def find(self, cursor: Cursor) -> tuple[Bounds, ...]:
        return tuple(cursor.take(form, where) for form, where in self.parts)


def examples_of(sentences: Iterable[Written], path: Path) -> Examples[Text, Segmentation]:
    """As in CoNLL 2018, the whole file is one text. Cutting it up would give boundaries away."""
    parts, has_spacing = list[tuple[str, Segmentation]](), False
    for sentence in sentences:
        cursor = Cursor(sentence.text, "Make the `# text` comment agree with the tokens, or remove it.")
        found = (sentence.find(cursor),)
        cursor.require_end(sentence.where)
        parts.append((sentence.text, found if sentence.tokens else Untokenised(found)))
        has_spacing |= sentence.has_spacing
    if not parts:
        return Examples([])
    if not has_spacing:
        log.warning(
            "%s has no `# text` comments and no SpaceAfter=No, so every token is followed by a space. "
            "Add either, or the scores will say little of real text.",
            path,
        )
    text, gold = joined(parts)
    return Examples([Text(TEXT_ID, text)], {TEXT_ID: gold})


def predictions_of(sentences: list[Written], path: Path, inputs: Sequence[Text]) -> dict[str, Segmentation]:
    """The file is matched to the inputs by its characters alone."""
    remaining, predictions = iter(sentences), dict[str, Segmentation]()
    has_tokens = all(sentence.tokens for sentence in sentences)
    for record in _answered(inputs, sentences):
        cursor, found = Cursor(record.text, SAME_TEXT), []
        while not cursor.is_at_end and (sentence := next(remaining, None)):
            found.append(sentence.find(cursor))
        cursor.require_end(f"{path}, id {record.id}")
        predictions[record.id] = tuple(found) if has_tokens else Untokenised(found)
    if extra := next(remaining, None):
        raise UserError(f"{extra.where}: the inputs have ended before this sentence. {SAME_TEXT}")
    return predictions


def _answered(inputs: Sequence[Text], sentences: Sequence[Written]) -> Sequence[Text]:
    """Another system's output answers only the running text of Naeval's form. Its length tells that."""
    running = [record for record in inputs if record.kind == RUNNING]
    size = len(without_spaces("".join(form for sentence in sentences for form, _ in sentence.parts)))

    def distance(records: Sequence[Text]) -> int:
        return abs(size - sum(len(without_spaces(record.text)) for record in records))

    return min(inputs, running or inputs, key=distance)
