"""Segmentations in JSON Lines and in tables, which have a record or a row for each text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError
from baselines.core.files.columns import PREDICTION, TEXTS, ReadRows, Row, prediction_names
from baselines.core.files.matching import Answer, Input, match
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples
from baselines.core.records import Record
from baselines.core.writing import write_jsonl
from baselines.corpora.plain_texts import Prose, prose_in_rows
from baselines.segmentation.formats.alignment import Cursor, without_spaces
from baselines.segmentation.segments import KINDS, RUNNING, Segmentation, Text, Untokenised, sentences_of

GOLD = ("tokens", "sentences")  # our own tables have both, and the tokens say more
ROLES = {**TEXTS, "gold": GOLD, PREDICTION: [*chain(*zip(*map(prediction_names, GOLD), strict=True))]}
EXAMPLE = '{"text": "Да. Нет", "tokens": [["Да", "."], ["Нет"]]}, or "sentences": ["Да.", "Нет"]'
SAME_TEXT = "The tokens must have every character of the text, in order, apart from white space."


def text_of(prose: Prose) -> Text:
    """Naeval's texts have ids like sentence-7. Beside any other id, `kind` is the user's own key."""
    id, text, row = prose
    kind = id.rpartition("-")[0]
    kind = kind if row and kind in KINDS and kind == row.cells.get("kind") else RUNNING
    return Text(id, text, kind, row.other_ids if row else {})


def read_examples(read: ReadRows, path: Path) -> Examples[Text, Segmentation]:
    texts, gold = [], {}
    for prose in prose_in_rows(read, path, {**TEXTS, "gold": GOLD}, "gold"):
        assert prose.row
        texts.append(text_of(prose))
        gold[prose.id] = _segmentation(prose.row, "gold", prose.text, path)
    return Examples(texts, _alike(gold, path))


def read_predictions(read: ReadRows, path: Path, inputs: Sequence[Text]) -> dict[str, Segmentation]:
    texts = {record.id: record.text for record in inputs}

    def answers(on_error: OnError) -> Iterator[Answer]:
        for row in read(path, ROLES, [PREDICTION], on_error):
            yield Answer.of(row, row.get(PREDICTION), row.text("text") if row.has("text") else None)

    def parse(id: str, answer: Answer) -> Segmentation:
        assert answer.row
        return _segmentation(answer.row, PREDICTION, texts[id], path)

    return _alike(match(path, [Input(r.id, r.text, r.file_ids) for r in inputs], answers, parse), path)


def write_examples(path: Path, examples: Examples[Text, Segmentation]) -> None:
    def entry(record: Text) -> Record:
        if isinstance(gold := examples.gold.get(record.id), Untokenised):
            return _input(record) | {"sentences": [s.text for s in sentences_of(record.text, gold)]}
        return _input(record) | ({} if gold is None else {"tokens": forms(record.text, gold)})

    write_jsonl(path, map(entry, examples.inputs))


def write_predictions(path: Path, answers: Iterable[tuple[Text, Segmentation]]) -> None:
    def entry(record: Text, segmentation: Segmentation) -> Record:
        sentences = [
            sentence._asdict() | {"tokens": [token._asdict() for token in sentence.tokens]}
            for sentence in sentences_of(record.text, segmentation)
        ]
        return _input(record) | {"sentences": sentences}

    write_jsonl(path, (entry(*answer) for answer in answers))


def forms(text: str, segmentation: Segmentation) -> list[list[str]]:
    return [[text[start:stop] for start, stop in tokens] for tokens in segmentation]


def _input(record: Text) -> Record:
    return {"id": record.id, "text": record.text} | ({} if record.kind == RUNNING else {"kind": record.kind})


def _segmentation(row: Row, role: str, text: str, path: Path) -> Segmentation:
    column, own_text = row.columns[role], row.text("text") or text
    written = _written(row, role, own_text)
    # Someone may have corrected only one of our two columns, or put a system's sentences beside the gold.
    other = column.removesuffix("tokens") + "sentences"
    if row.cells.get(other) and role not in Source.of(path).columns:
        sentences = _written(row._replace(columns={role: other}), role, own_text)
        if _squeezed(sentences) != _squeezed(written):
            raise UserError(
                f'{row.where}: "{column}" and "{other}" end sentences in different places. '
                f"Choose one, with columns.{role}={other} or columns.{role}={column}."
            )
    cursor, whole = Cursor(text, SAME_TEXT), [[s.strip()] for s in written if isinstance(s, str)]
    found = [
        tuple(cursor.take(form, row.where) for form in tokens if form.strip())  # spaCy has tokens of spaces
        for tokens in whole or written
    ]
    cursor.require_end(row.where)
    return (Untokenised if whole else tuple)(filter(None, found))


def _written(row: Row, role: str, text: str) -> list[str | list[str]]:
    """Give each sentence's tokens, or else its text. A cell that is no list has a sentence on each line."""
    with suppress(KeyError, TypeError):
        listed = row.listed(role)
        if listed is None and not row.is_json:
            listed = row.text(role).splitlines()
        sentences = [_sentence(sentence, text) for sentence in listed or ()]
        kinds = set(map(type, sentences)) | ({list} if row.columns[role].endswith("tokens") else set())
        if listed is not None and len(kinds) < 2:
            return sentences
    raise UserError(
        f'{row.where}: "{row.columns[role]}" must have a list of strings for each sentence. '
        f"Write {EXAMPLE}, or name another column with columns.{role}=."
    )


def _sentence(sentence: Any, text: str) -> str | list[str]:
    """A sentence or a token may be an object, as `write_predictions` writes it."""
    tokens = (sentence.get("tokens") or None) if isinstance(sentence, dict) else sentence
    if not isinstance(tokens, list):
        return _form(sentence, text)
    return [token if isinstance(token, str) else _form(token, text) for token in tokens]


def _form(token: Any, text: str) -> str:
    if isinstance(token, dict):
        token = token["text"] if "text" in token else text[token["start"] : token["stop"]]
    if not isinstance(token, str):
        raise TypeError
    return token


def _squeezed(sentences: Iterable[Iterable[str]]) -> list[str]:
    return [text for sentence in sentences if (text := without_spaces("".join(sentence)))]


def _alike(segmentations: dict[str, Segmentation], path: Path) -> dict[str, Segmentation]:
    """Token scores of only some texts would pass for those of all."""
    ids = {isinstance(found, Untokenised): id for id, found in segmentations.items() if found}
    if len(ids) > 1:
        raise UserError(f"{path}: id {ids[False]} has tokens, but id {ids[True]} has none. Write them alike.")
    return segmentations
