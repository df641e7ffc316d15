"""Segmentations in CoNLL-U. A multiword token counts as one token, and its words are not read."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from baselines.core.errors import UserError, place
from baselines.core.files.offsets import Bounds
from baselines.core.interfaces import Examples
from baselines.core.reading import plain_name, read_lines
from baselines.corpora import conllu
from baselines.segmentation.formats.alignment import Cursor, without_spaces
from baselines.segmentation.segments import RUNNING, Segmentation, Text, joined, on_one_line, sentences_of

TEXT_ID = "1"  # of the one text that a file holds
FIRST_ROW = re.compile(r"1(-\d+)?(\t[^\t]*){9}")
MAX_COMMENTS = 100  # that may come before the row which shows the format
SAME_TEXT = "Check that the predictions are of these inputs, in their order, with every character unchanged."

log = logging.getLogger(__name__)


def is_conllu(path: Path) -> bool:
    if plain_name(path).suffix.lower() in (".conllu", ".conll"):
        return True
    lines = (line for _, line in islice(read_lines(path), MAX_COMMENTS))
    return bool(FIRST_ROW.match(next((line for line in lines if not line.startswith("#")), "")))


def read_examples(path: Path) -> Examples[Text, Segmentation]:
    """As in CoNLL 2018, the whole file is one text. Cutting it up would give boundaries away."""
    sentences = list(conllu.read(path))
    if not sentences:
        return Examples([])
    if not any(s.comment("text") or not all(row.space_after for row in s.tokens) for s in sentences):
        log.warning(
            "%s has no `# text` comments and no SpaceAfter=No, so every token is followed by a space. "
            "Add either, or the scores will say little of real text.",
            path,
        )
    text, gold = joined(_segmented(sentence, path) for sentence in sentences)
    return Examples([Text(TEXT_ID, text)], {TEXT_ID: gold})


def _segmented(sentence: conllu.Sentence, path: Path) -> tuple[str, Segmentation]:
    cursor = Cursor(sentence.text, "Make the `# text` comment agree with the tokens, or remove it.")
    tokens = _take(cursor, sentence, path)
    cursor.require_end(place(path, sentence.line))
    return sentence.text, (tokens,)


def _take(cursor: Cursor, sentence: conllu.Sentence, path: Path) -> tuple[Bounds, ...]:
    lines = {row.id: line for line, row in enumerate(sentence.rows, sentence.line)}
    return tuple(cursor.take(row.form, place(path, lines[row.id])) for row in sentence.tokens)


def read_predictions(path: Path, inputs: Sequence[Text]) -> dict[str, Segmentation]:
    """The file is matched to the inputs by its characters alone, so it needs no comments."""
    sentences = list(conllu.read(path))
    remaining, predictions = iter(sentences), {}
    for record in _answered(inputs, sentences):
        cursor, found = Cursor(record.text, SAME_TEXT), []
        while not cursor.is_at_end and (sentence := next(remaining, None)):
            found.append(_take(cursor, sentence, path))
        cursor.require_end(f"{path}, id {record.id}")
        predictions[record.id] = tuple(found)
    if extra := next(remaining, None):
        raise UserError(f"{place(path, extra.line)}: the inputs have ended before this sentence. {SAME_TEXT}")
    return predictions


def _answered(inputs: Sequence[Text], sentences: Sequence[conllu.Sentence]) -> Sequence[Text]:
    """Another system's output answers only the running text of Naeval's form. Its length tells that."""
    running = [record for record in inputs if record.kind == RUNNING]
    size = sum(len(without_spaces(row.form)) for sentence in sentences for row in sentence.tokens)

    def distance(records: Sequence[Text]) -> int:
        return abs(size - sum(len(without_spaces(record.text)) for record in records))

    return min(inputs, running or inputs, key=distance)


def write(path: Path, answers: Iterable[tuple[Text, Segmentation]]) -> None:
    conllu.write(path, (sentence for answer in answers for sentence in _sentences(*answer)))


def write_for_udeval(path: Path, answers: Iterable[tuple[Text, Segmentation]]) -> None:
    """CoNLL 2018's scorer refuses a sentence with no tree, so each token depends on the one before it."""
    conllu.write(path, (_chained(sentence) for answer in answers for sentence in _sentences(*answer)))


def _chained(sentence: conllu.Sentence) -> conllu.Sentence:
    return replace(sentence, rows=tuple(row._replace(head=str(n)) for n, row in enumerate(sentence.rows)))


def _sentences(record: Text, segmentation: Segmentation) -> Iterator[conllu.Sentence]:
    for number, sentence in enumerate(sentences_of(record.text, segmentation), start=1):
        rows = (
            conllu.Row(str(index), on_one_line(form), misc=_spacing(record.text[stop : stop + 1]))
            for index, (_, stop, form) in enumerate(sentence.tokens, start=1)
        )
        yield conllu.Sentence(tuple(rows), conllu.comments_for(record.id, number, sentence.text))


def _spacing(following: str) -> str:
    return conllu.NO_SPACE if following.strip() else conllu.EMPTY
