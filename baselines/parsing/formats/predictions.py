"""Predictions: CoNLL-U, as a file or in the cells of a table. Sentences are matched by their words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError
from baselines.core.files.columns import (
    JSON,
    PREDICTION,
    TEXTS,
    format_of_predictions,
    prediction_names,
    table_format,
)
from baselines.core.files.formats import Format
from baselines.core.files.matching import Answer, Input, match
from baselines.core.ids import RowNumber
from baselines.corpora import conllu
from baselines.parsing.formats.reading import CONLLU, tree_of
from baselines.parsing.records import Passage, Tree, Trees, by_passage

ROLES = {**TEXTS, PREDICTION: prediction_names("conllu")}
FORMATS: Sequence[Format[Any]] = (CONLLU, table_format(ROLES, PREDICTION), JSON)
BETWEEN_WORDS = "\0"  # `match` ignores white space, which would make two tokenisations alike


def read_predictions(path: Path, passages: Sequence[Passage]) -> dict[str, Trees]:
    """A `sent_id` serves only to tell apart sentences that have the same words."""
    words = [forms for passage in passages for forms in passage.words]
    inputs = [record for passage in passages for record in _inputs(passage)]
    known_ids, left = {record.other_ids.get("sent_id") for record in inputs}, Counter(words)

    def read(on_error: OnError) -> Iterator[Answer]:
        for position, (source, sentence) in enumerate(_sentences(path, on_error)):
            forms, where = tuple(word.form for word in sentence.words), f"{source}, line {sentence.line}"
            if left[forms] <= 0 and passages and forms in passages[0].unscored:
                continue
            if forms not in left:
                on_error(UserError(f"{where}: {_why_unknown(forms, words[position : position + 1])}"))
                continue
            left[forms] -= 1
            ids = {name: id for name, id in _ids(sentence).items() if id in known_ids}
            yield Answer(where, replace(sentence, comments=()), None, BETWEEN_WORDS.join(forms), ids)

    def parse(_: str, answer: Answer) -> Tree:
        return tree_of(answer.value, answer.where.rpartition(", ")[0])

    return by_passage(passages, match(path, inputs, read, parse).values())


def _sentences(path: Path, on_error: OnError) -> Iterator[tuple[str, conllu.Sentence]]:
    if (format := format_of_predictions(path, FORMATS)) is not CONLLU:
        for row in format.read(path, ROLES, [PREDICTION], on_error):
            lines = row.text(PREDICTION).split("\n")
            yield from ((row.where, sentence) for sentence in conllu.parse(lines, row.where, on_error))
    else:
        yield from ((str(path), sentence) for sentence in conllu.read(path, on_error))


def _inputs(passage: Passage) -> Iterator[Input]:
    for number, (forms, sentence) in enumerate(zip(passage.words, passage.sentences, strict=True), start=1):
        id = passage.id if len(passage.words) == 1 else f"{passage.id}-{number}"
        yield Input(RowNumber(id), BETWEEN_WORDS.join(forms), _ids(sentence))


def _ids(sentence: conllu.Sentence) -> dict[str, str]:
    return {"sent_id": name} if (name := sentence.comment("sent_id")) else {}


def _why_unknown(forms: Sequence[str], expected: Sequence[Sequence[str]]) -> str:
    reason = ""
    for words in expected:
        pairs = enumerate(zip_longest(forms, words, fillvalue=""), start=1)
        number, (given, wanted) = next((n, pair) for n, pair in pairs if pair[0] != pair[1])
        reason = f" Its word {number} is {given!r:.40}, where the input in that place has {wanted!r:.40}."
    start = " ".join(forms[:6])
    return f"the sentence {start!r:.80} is not among the inputs.{reason} Keep the inputs' words as they are."
