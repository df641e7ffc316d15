"""Predictions: CoNLL-U, as a file or in the cells of a table. Sentences are matched by words, or aligned."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, count, islice, takewhile, zip_longest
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
from baselines.core.files.source import Source
from baselines.core.ids import RowNumber
from baselines.corpora import conllu
from baselines.parsing.formats.alignment import align, characters
from baselines.parsing.formats.reading import CONLLU, tree_of
from baselines.parsing.records import Passage, Tree, Trees, by_passage

ROLES = {**TEXTS, PREDICTION: prediction_names("conllu")}
FORMATS: Sequence[Format[Any]] = (CONLLU, table_format(ROLES, PREDICTION), JSON)
BETWEEN_WORDS = "\0"  # `match` ignores white space, which would make two tokenisations alike
SENTENCES_TRIED = 100  # in choosing how to word a refusal

Located = tuple[str, conllu.Sentence]  # with its file, or its table's row


def read_predictions(path: Path, passages: Sequence[Passage]) -> dict[str, Trees]:
    items = list[Located | UserError]()
    for found in _sentences(path, items.append):
        items.append(found)
    sentences = [item for item in items if not isinstance(item, UserError)]
    # A team could raise its precision by joining the words that it is unsure of.
    keeps_words = Source.of(path).is_submission and not all(passage.is_raw for passage in passages)
    if keeps_words or not _is_cut_otherwise([sentence for _, sentence in sentences], passages):
        return _by_words(path, items, passages)
    if faults := [item for item in items if isinstance(item, UserError)]:
        raise faults[0]
    _require_same_characters(sentences, passages)
    trees = tuple(tree_of(sentence, source) for source, sentence in sentences)
    return align(passages, [sentence for _, sentence in sentences], trees)


def _is_cut_otherwise(sentences: Sequence[conllu.Sentence], passages: Sequence[Passage]) -> bool:
    """A sentence with a changed letter is a fault. One with the inputs' own characters shows another cut."""
    given = Counter(tuple(word.form for word in sentence.words) for sentence in sentences)
    wanted = Counter(forms for passage in passages for forms in passage.words)
    if given == wanted or not passages:
        return False
    text, known = _characters_in(passages), wanted.keys() | passages[0].unscored
    if text == "".join(map(characters, sentences)):
        return True
    unknown = (s for s in sentences if tuple(word.form for word in s.words) not in known)
    return any(characters(sentence) in text for sentence in islice(unknown, SENTENCES_TRIED))


def _characters_in(passages: Sequence[Passage]) -> str:
    return "".join(characters(sentence) for passage in passages for sentence in passage.sentences)


def _require_same_characters(sentences: Sequence[Located], passages: Sequence[Passage]) -> None:
    texts = [characters(sentence) for _, sentence in sentences]
    if (given := "".join(texts)) == (wanted := _characters_in(passages)):
        return
    same = sum(takewhile(bool, map(str.__eq__, given, wanted)))
    source, sentence = sentences[min(bisect_right(list(accumulate(map(len, texts))), same), len(texts) - 1)]
    theirs, ours = (repr(text[same : same + 20]) if text[same:] else "nothing" for text in (given, wanted))
    whose = "labelled sentences" if passages[0].unscored else "inputs"
    raise UserError(
        f"{source}, line {sentence.line}: after {given[max(same - 20, 0) : same]!r} comes {theirs}, where "
        f"the inputs have {ours} (spaces aside). To be aligned, a parse with words of its own must have "
        f"every character of the {whose}, in order, and no others."
    )


def _by_words(
    path: Path, items: Sequence[Located | UserError], passages: Sequence[Passage]
) -> dict[str, Trees]:
    """A `sent_id` serves only to tell apart sentences that have the same words."""
    words = [forms for passage in passages for forms in passage.words]
    inputs = [record for passage in passages for record in _inputs(passage)]
    known_ids, left = {record.other_ids.get("sent_id") for record in inputs}, Counter(words)

    def read(on_error: OnError) -> Iterator[Answer]:
        positions = count()
        for item in items:
            if isinstance(item, UserError):
                on_error(item)
                continue
            (source, sentence), position = item, next(positions)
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


def _sentences(path: Path, on_error: OnError) -> Iterator[Located]:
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
