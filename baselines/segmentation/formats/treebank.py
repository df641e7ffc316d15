"""Segmentations in CoNLL-U. A multiword token counts as one token, and its words are not read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from baselines.core.errors import place
from baselines.corpora import conllu
from baselines.segmentation.formats.running import Written
from baselines.segmentation.segments import Segmentation, Text, Untokenised

NO_TOKENS = "# tokenised = no"  # our mark on a sentence that is written whole, as one row


def read(path: Path) -> Iterator[Written]:
    for sentence in conllu.read(path):
        rows, lines = sentence.tokens, {row.id: line for line, row in enumerate(sentence.rows, sentence.line)}
        tokens = [
            (row.form, place(path, lines[row.id])) for row in rows if NO_TOKENS not in sentence.comments
        ]
        has_spacing = bool(sentence.comment("text")) or not all(row.space_after for row in rows)
        yield Written(place(path, sentence.line), sentence.text, tokens, has_spacing)


def write(path: Path, answers: Iterable[tuple[Text, Segmentation]]) -> None:
    conllu.write(path, _sentences(answers))


def write_for_udeval(path: Path, answers: Iterable[tuple[Text, Segmentation]]) -> None:
    """CoNLL 2018's scorer refuses a sentence with no tree, so each token depends on the one before it."""
    conllu.write(path, map(_chained, _sentences(answers)))


def _chained(sentence: conllu.Sentence) -> conllu.Sentence:
    return replace(sentence, rows=tuple(row._replace(head=str(n)) for n, row in enumerate(sentence.rows)))


def _sentences(answers: Iterable[tuple[Text, Segmentation]]) -> Iterator[conllu.Sentence]:
    for record, segmentation in answers:
        for s in conllu.sentences_of(record.id, record.text, segmentation):
            yield (
                replace(s, comments=(*s.comments, NO_TOKENS)) if isinstance(segmentation, Untokenised) else s
            )
