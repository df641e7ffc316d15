"""Matching a file's predictions to the inputs: by id, by a key such as `doc_id`, by text, or by order."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from baselines.core.errors import UserError, some
from baselines.core.ids import Checklist, json_id
from baselines.ner.formats.entries import (
    BLANKS,
    Entry,
    LabelledPart,
    ids_of,
    is_tokenized,
    others_of,
    shared_length,
    squeezed,
)
from baselines.ner.formats.repairs import Repairs
from baselines.ner.formats.span_lists import read_spans
from baselines.ner.spans import Document, Span, Spans

Match = list[Document | None]  # the document of each entry
NAMES_A_PLACE = re.compile(r".*id|line|row|number|номер")


def match(entries: Sequence[Entry], documents: Sequence[Document], path: Path) -> dict[str, Spans]:
    """Give the spans of each document, or raise every problem of the file at once."""
    whole = documents.whole if isinstance(documents, LabelledPart) else documents
    pool = whole if len(entries) > len(documents) else documents
    entries = _with_other_keys(entries, pool, path)
    read = [entry for entry in entries if entry.ids or not entry.fault]  # a broken line names no document
    ways = list(_ways(read, pool, whole))
    found = next((way for way in ways if _is_consistent(read, way)), None)
    repairs, predictions = Repairs(), None
    if _may_be_recut(entries, documents) and (found is None or len(found) < len(documents)):
        predictions = _recut(entries, [documents, whole], repairs, insist=found is None)
    if predictions is None:
        if found is None:
            _refuse_other_ids(entries, pool)
        predictions = _checked(entries, found or ways[0], documents, path, repairs)
    repairs.warn(path)
    return {document.id: predictions[document.id] for document in documents}


def _with_other_keys(entries: Sequence[Entry], pool: Sequence[Document], path: Path) -> Sequence[Entry]:
    """Where records have no id and no text, a key of any name may hold one or the other."""
    if len(entries) < 2 or any("id" in e.ids or e.text is not None or e.fault for e in entries):
        return entries
    columns = {key: [entry.others.get(key, "") for entry in entries] for key in entries[0].others}
    texts = sorted(squeezed(document.text) for document in pool)
    for values in columns.values():
        if sorted(map(squeezed, values)) == texts:
            return [e._replace(text=text, source="cell") for e, text in zip(entries, values, strict=True)]
    columns = {key: [value.strip() for value in values] for key, values in columns.items()}
    distinct = {key: set(values) for key, values in columns.items() if len(set(values)) == len(values)}
    keys = [key for key, own in distinct.items() if own <= {others_of(d).get(key) for d in pool}]
    if not keys:
        ids, from_zero = [document.id for document in pool], set(map(str, range(len(pool))))
        keys = [key for key, own in distinct.items() if own <= set(ids)]
        if len({tuple(columns[key]) for key in keys}) > 1 and not entries[0].ids:
            raise UserError(
                f'{path}: {some(keys)} may each hold the inputs\' ids. Rename the right one to "id".'
            )
        if keys and columns[keys[0]] != ids and not (entries[0].ids or NAMES_A_PLACE.fullmatch(keys[0])):
            raise UserError(
                f'{path} has no "id", and its {keys[0]!r} has the inputs\' ids in another order. '
                'If that is what it holds, rename it to "id". If not, add "id".'
            )
        keys += [key for key, own in distinct.items() if own == from_zero]  # the order must agree with these
    return [
        entry._replace(ids={**entry.ids, **{key: entry.others[key] for key in keys if key in entry.others}})
        for entry in entries
    ]


def _refuse_other_ids(entries: Sequence[Entry], pool: Sequence[Document]) -> None:
    """Name the cause if the texts are right and most ids are not, as when they count from 0."""
    if len(entries) != len(pool) or not _is_consistent(entries, way := _by_text(entries, pool)):
        return
    pairs = zip(entries, way, strict=True)
    wrong = [(e, d) for e, d in pairs if d and "id" in e.ids and str(e.ids["id"]).strip() != d.id]
    if 2 * len(wrong) > len(entries):
        entry, document = wrong[0]
        raise UserError(
            f"{entry.where}: the id is {entry.ids['id']!r}, but the input with this text has the id "
            f"{document.id!r}. The file has the inputs' texts under other ids. Use the inputs' ids, or "
            'leave "id" out to match by text.'
        )


def _checked(
    entries: Sequence[Entry],
    way: Match,
    documents: Sequence[Document],
    path: Path,
    repairs: Repairs,
) -> dict[str, Spans]:
    wanted, matched, predictions = dict.fromkeys(document.id for document in documents), iter(way), {}
    with Checklist(wanted, path) as ids:
        for entry in entries:
            with ids.row():
                if entry.fault and not entry.ids:
                    raise entry.fault
                if (document := next(matched)) is None:
                    _refuse(entry, ids, documents)
                elif document.id in wanted:
                    ids.add(document.id, entry.where)
                    predictions[document.id] = spans_in(document.text, entry, repairs)
    return predictions


def spans_in(text: str, entry: Entry, repairs: Repairs) -> Spans:
    """Read an entry's spans as offsets into the input's text."""
    if entry.fault:
        raise entry.fault
    if not _agrees(entry, text):
        raise UserError(
            f'{entry.where}: the "text" differs from the input\'s, so its offsets may point elsewhere. '
            "Predict on the untouched text, with its own line ends."
        )
    if entry.text in (None, text):
        return read_spans(entry, text, repairs)
    return _carry([entry], [text], repairs)[0]


def _agrees(entry: Entry, text: str) -> bool:
    if entry.text in (None, text):
        return True
    return entry.source != "text" and isinstance(entry.text, str) and squeezed(entry.text) == squeezed(text)


def _is_consistent(entries: Sequence[Entry], way: Match) -> bool:
    pairs = zip(entries, way, strict=True)
    agree = all(document and _agrees(entry, document.text) for entry, document in pairs)
    return agree and len({document.id for document in way if document}) == len(way)


def _ways(entries: Sequence[Entry], pool: Sequence[Document], whole: Sequence[Document]) -> Iterator[Match]:
    """Yield the ways to match, in order of trust. If none fits, the faults of the first are reported."""
    keys = list(dict.fromkeys(key for entry in entries for key in entry.ids))
    indexes = _indexes(whole, keys)

    def by_key(own: str, theirs: str) -> Match:
        numbered = enumerate(entries, start=1)
        values = (entry.ids.get(own, number if own == "id" else None) for number, entry in numbered)
        return [indexes[theirs].get(str(v).strip()) if type(v) in (str, int) else None for v in values]

    if "id" in keys:
        yield from (by_key("id", theirs) for theirs in indexes)
        yield from (by_key(own, own) for own in keys if own in indexes)
        return
    # A key such as model_id, or the doc_id of sentences, has one value for many entries and names none.
    keys = [key for key in keys if 2 * len({entry.ids.get(key) for entry in entries}) > len(entries)]
    keyed = [by_key(own, own) for own in keys if own in indexes]
    keyed += [by_key(own, theirs) for own in keys for theirs in indexes if theirs != own]
    yield from sorted(filter(any, keyed), key=lambda way: way.count(None))
    if any(entry.text is not None for entry in entries):
        yield _by_text(entries, pool)
    elif _follow_the_order(entries, keys, pool, whole):
        yield [*pool, *[None] * len(entries)][: len(entries)]
    yield [None] * len(entries)


def _indexes(documents: Sequence[Document], keys: Sequence[str]) -> dict[str, dict[str, Document]]:
    """Index the documents by their id, and by each other key that tells them all apart."""
    indexes: dict[str, dict[str, Document]] = defaultdict(dict, id={})
    for document in documents:
        others = {key: value for key, value in others_of(document).items() if key in keys}
        for key, value in {**others, **ids_of(document), "id": document.id}.items():
            indexes[key][value] = document
    return {key: index for key, index in indexes.items() if key == "id" or len(index) == len(documents)}


def _by_text(entries: Sequence[Entry], documents: Sequence[Document]) -> Match:
    """Documents with the same text are matched in their order."""
    waiting: dict[str, deque[Document]] = defaultdict(deque)
    for document in documents:
        waiting[squeezed(document.text)].append(document)
    queues = (waiting[squeezed(entry.text)] if isinstance(entry.text, str) else None for entry in entries)
    return [queue.popleft() if queue else None for queue in queues]


def _follow_the_order(
    entries: Sequence[Entry], keys: Sequence[str], pool: Sequence[Document], whole: Sequence[Document]
) -> bool:
    """The order decides only if the inputs are merely numbered, and no key says otherwise."""
    for key in keys if len(entries) > 1 else ():
        values = [str(entry.ids.get(key)) for entry in entries]
        if values not in ([str(n) for n in range(len(values))], [ids_of(d).get(key) for d in pool]):
            return False
    return all(document.id == str(number) for number, document in enumerate(whole, start=1))


def _refuse(entry: Entry, ids: Checklist, documents: Sequence[Document]) -> None:
    if "id" in entry.ids:
        ids.add(json_id(entry.ids["id"], entry.where), entry.where)
    own = "".join(f" Its {key} is {value!r}." for key, value in entry.ids.items())
    text = f" No input is left with the text {entry.text[:40]!r}." if isinstance(entry.text, str) else ""
    raise UserError(
        f'{entry.where}: the record has no "id", and matches no input.{own}{text} '
        f"Give it the id of its input, such as {some([document.id for document in documents[:3]])}."
    )


def _may_be_recut(entries: Sequence[Entry], documents: Sequence[Document]) -> bool:
    """Files of tokens may hold the same tokens in other documents, as when one of them lacks -DOCSTART-."""
    has_texts = all(isinstance(entry.text, str) and not entry.fault for entry in entries)
    return has_texts and (all(e.source == "tokens" for e in entries) or all(map(is_tokenized, documents)))


def _recut(
    entries: Sequence[Entry], choices: Sequence[Sequence[Document]], repairs: Repairs, *, insist: bool
) -> dict[str, Spans] | None:
    texts = [squeezed(str(entry.text)) for entry in entries]
    own = "".join(texts)
    for documents in choices:
        if own == (theirs := "".join(squeezed(document.text) for document in documents)):
            carried = _carry(entries, [document.text for document in documents], repairs)
            return {document.id: spans for document, spans in zip(documents, carried, strict=True)}
    if not insist or any("id" in entry.ids for entry in entries):
        return None
    same = shared_length(own, theirs)
    entry = entries[min(bisect_right(list(accumulate(map(len, texts))), same), len(entries) - 1)]
    given, expected = (repr(text[same : same + 20]) if text[same:] else "nothing" for text in (own, theirs))
    raise UserError(
        f"{entry.where}: from here on, the tokens differ from the inputs. After "
        f"{own[max(same - 20, 0) : same]!r} comes {given}, not {expected} (spaces aside). "
        "Give every token of the inputs, unchanged and in their order."
    )


def _carry(entries: Sequence[Entry], texts: Sequence[str], repairs: Repairs) -> list[Spans]:
    """Move spans to texts that have the same characters, apart from whitespace, in the same order."""
    places = [(number, offset) for number, text in enumerate(texts) for offset in _filled(text)]
    carried: list[list[Span]] = [[] for _ in texts]
    done = 0
    for entry in entries:
        own = _filled(str(entry.text))
        for span in read_spans(entry, str(entry.text), repairs):
            inside = places[done + bisect_left(own, span.start) : done + bisect_left(own, span.stop)]
            starts, lasts = dict(reversed(inside)), dict(inside)
            for number, last in lasts.items():  # a span that crosses two documents gives one in each
                carried[number].append(span._replace(start=starts[number], stop=last + 1))
        done += len(own)
    return list(map(tuple, carried))


def _filled(text: str) -> list[int]:
    return [offset for offset, character in enumerate(text) if not BLANKS.match(character)]
