"""A file's links, matched to the mentions of the inputs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError
from baselines.core.files.columns import JSON, PREDICTION, ReadRows, format_of_predictions, table_format
from baselines.core.files.formats import Format, Head
from baselines.core.files.matching import Answer, Input, match
from baselines.core.ids import RowId, RowNumber
from baselines.corpora.pubtator import SUFFIXES, fits
from baselines.linking.formats import pubtator, rows, spelling
from baselines.linking.formats.drafts import Draft, Given
from baselines.linking.formats.nlpcc import submission
from baselines.linking.formats.nlpcc.queries import WEIBO_PREFIX
from baselines.linking.records import Document, Link, Links, Mention

TABLE = table_format(rows.ROLES)
# What may tell a mention from the others of its document. The first that all the answers have is used.
LABELS: Mapping[str, Callable[[Given], str]] = {
    "id": lambda given: f"name {given.id}",
    "span": lambda given: "at {}-{}".format(*given.span or ()),
    "name": lambda given: spelling.folded(given.name),
}


def read_predictions(path: Path, documents: Sequence[Document]) -> dict[str, Links]:
    """Require exactly one link for each mention. Its id and its text are its document's, with its label."""
    errors, ids = list[UserError](), {document.id for document in documents}
    format = format_of_predictions(path, FORMATS)
    drafts = [_with_known_id(draft, ids) for draft in format.read(path, errors.append)]
    if not (errors or any(d.id or d.text or d.other_ids or d.row for d in drafts)):
        drafts = _with_ids_by_order(path, drafts, documents)
    kind = next((kind for kind in LABELS if all(getattr(m, kind) for d in drafts for m in d.mentions)), None)
    labels = partial(_labels, LABELS[kind] if kind else lambda _: "mention")
    mentions = [
        (document, mention, label)
        for document in documents
        for mention, label in zip(document.mentions, labels(_as_given(document)), strict=True)
    ]
    # With no texts, names serve instead, unless one comes in several texts.
    has_texts = any(draft.text for draft in drafts)
    by_name = kind == "name" and len({m[2] for m in mentions}) == len({(m[0].text, m[2]) for m in mentions})

    def keys(own: Document | Draft, label: str) -> tuple[str, Any, Mapping[str, str]]:
        id = (RowNumber if isinstance(own.id, RowNumber) else RowId)(own.id and f"{own.id}, {label}")
        id.others = {**(own.id.others if isinstance(own.id, RowId) else {}), "id": own.id or ""}
        text = (own.text, label) if has_texts else label if by_name else own.text
        return (
            id,
            text,
            own.other_ids and {column: f"{other}, {label}" for column, other in own.other_ids.items()},
        )

    def read(on_error: OnError) -> Iterator[Answer]:
        for error in errors:
            on_error(error)
        for draft in drafts:
            for given, label in zip(draft.mentions, labels(draft.mentions), strict=True):
                id, text, others = keys(draft, label)
                if not (id or text):  # a doc_id that repeats must not leave the rows to their order
                    id = next(iter(others.values()), "")
                yield Answer(given.where, given[1:], id or None, text or None, others, draft.row)

    inputs = [Input(*keys(document, label)) for document, _, label in mentions]
    places = {record.id: own[:2] for record, own in zip(inputs, mentions, strict=True)}
    if kind == "span":
        _refuse_inclusive_ends(drafts, documents)
    elif not kind:
        _refuse_unmarked_rows(drafts)
    predictions: dict[str, Links] = {document.id: {} for document in documents}
    for id, link in match(path, inputs, read, lambda id, answer: _checked(answer, *places[id])).items():
        document, mention = places[id]
        predictions[document.id][mention.id] = link
    return predictions


def _with_known_id(draft: Draft, ids: set[str]) -> Draft:
    """The prefix of NLPCC's submission is optional on either side."""
    if not draft.id or draft.id in ids:
        return draft
    bare = draft.id[len(WEIBO_PREFIX) :] if draft.id.lower().startswith(WEIBO_PREFIX) else draft.id
    return draft._replace(id=next((id for id in (bare, WEIBO_PREFIX + bare) if id in ids), draft.id))


def _with_ids_by_order(path: Path, drafts: Sequence[Draft], documents: Sequence[Document]) -> list[Draft]:
    """Match whole lists first, so that a mention that one lacks is not taken from the next."""
    inputs, answers = (
        [Input(d.id, d.text) for d in documents],
        [Answer(d.where, d, row=d.row) for d in drafts],
    )
    matched = match(path, inputs, lambda _: answers, lambda id, answer: answer.value._replace(id=id))
    return list(matched.values())


def _as_given(document: Document) -> list[Given]:
    return [Given("", document.name(m), (m.start, m.stop), None, m.id) for m in document.mentions]


def _labels(label: Callable[[Given], str], mentions: Iterable[Given]) -> Iterator[str]:
    """A label that comes again in one list is numbered."""
    times: dict[str, int] = {}
    for own in map(label, mentions):
        times[own] = times.get(own, 0) + 1
        yield own if times[own] == 1 else f"{own} #{times[own]}"


def _refuse_inclusive_ends(drafts: Sequence[Draft], documents: Sequence[Document]) -> None:
    given = [mention for draft in drafts for mention in draft.mentions]
    spans = {mention.span for mention in given}
    if given and spans == {(m.start, m.stop - 1) for document in documents for m in document.mentions}:
        raise UserError(f"{given[0].where}: each span ends one before its input's. The end is exclusive.")


def _refuse_unmarked_rows(drafts: Sequence[Draft]) -> None:
    firsts: dict[tuple[str, ...], Draft] = {}
    for draft in (draft for draft in drafts if draft.row and draft.text):
        first = firsts.setdefault((draft.id, draft.text, *draft.other_ids.values()), draft)
        if [given.link for given in first.mentions] != [given.link for given in draft.mentions]:
            raise UserError(
                f"{draft.where} has the same text as {first.where}, with another answer. "
                'Say which mention each row is for, in a column "mention".'
            )


def _checked(answer: Answer, document: Document, mention: Mention) -> Link:
    name, span, link, id = answer.value
    here, own = f"{answer.where}: the mention {mention.id!r}", document.name(mention)
    if not isinstance(link, Link):
        raise UserError(
            f"{here} has no answer. Give an entry's id or NIL, or name their column with columns.prediction=."
        )
    if span and span != mention[1:]:
        is_inclusive = span == (mention.start, mention.stop - 1)
        fix = "The end is exclusive." if is_inclusive else "Keep each mention's id with its offsets."
        raise UserError(f"{here} is at {list(span)} here, but at {list(mention[1:])} in the inputs. {fix}")
    if not span and (id != mention.id if id else name and spelling.folded(name) != spelling.folded(own)):
        raise UserError(f"{here}, {own!r}, is {id or name!r} here. Keep the inputs' order.")
    return link


def _read_rows(read: ReadRows, path: Path, on_error: OnError) -> Iterator[Draft]:
    reader = rows.RowReader(path, PREDICTION)
    for row in read(path, reader.roles, (), on_error):
        try:
            numbers_rows = (
                "doc_id" in row.other_ids and row.has("mention_id") and row.columns.get("id") == "id"
            )
            draft = reader.draft("" if numbers_rows else row.id or "", row)
            is_name_alone = draft.row and not (rows.has_context(row) or rows.has_sides(row))
            yield draft._replace(text="") if is_name_alone else draft
        except UserError as error:
            on_error(error)


def _is_table(head: Head) -> bool:
    return bool(TABLE.fits and TABLE.fits(head)) and not submission.fits(head)


FORMATS: tuple[Format[Callable[[Path, OnError], Iterable[Draft]]], ...] = (
    Format(TABLE.name, TABLE.suffixes, _is_table, partial(_read_rows, TABLE.read)),
    Format(JSON.name, JSON.suffixes, JSON.fits, partial(_read_rows, JSON.read)),
    Format("pubtator", SUFFIXES, fits, pubtator.read_predictions, has_columns=False),
    Format("nlpcc", (), submission.fits, submission.read),
)
