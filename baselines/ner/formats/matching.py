"""Moving predicted spans onto the inputs' texts, which may be spaced, or cut into documents, otherwise."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise, takewhile
from pathlib import Path
from typing import TypeVar

from baselines.core.errors import OnError, UserError, some
from baselines.core.files.matching import Answer, Input, match, squeezed
from baselines.core.ids import RowNumber
from baselines.ner.formats.offsets import SpanReader
from baselines.ner.formats.raw import WORD, FileDocument, RawDocument, whole_file
from baselines.ner.spans import Document, Span, Spans

Parsed = TypeVar("Parsed")


def spans_by_input(
    path: Path, items: Sequence[RawDocument | UserError], documents: Sequence[Document]
) -> dict[str, Spans]:
    """`items` has the file's documents, and an error for each line that could not be read."""
    raws = [item for item in items if isinstance(item, RawDocument)]
    if raws and raws[0].tags and raws[0].row is None:
        items = raws = _with_sentences(path, raws, documents)
    with_texts = [(raw, raw.text) for raw in raws if raw.text is not None]
    if any(span.quote for raw in raws if raw.text is None for span in raw.spans):
        with suppress(UserError):  # the way of counting must be known first; faults are reported below
            _match(path, items, documents, lambda raw, text: with_texts.append((raw, raw.text or text)))
    reader = SpanReader().prove(with_texts)
    if len(raws) == len(items) and (recut := _recut(raws, documents)):
        carried = dict(zip(recut, _carry(raws, [d.text for d in recut], reader), strict=True))
        predictions = {document.id: carried[document] for document in documents}
    else:
        predictions = _match(path, items, documents, lambda raw, text: spans_in(raw, text, reader))
    reader.warn(path)
    return predictions


def _match(
    path: Path,
    items: Sequence[RawDocument | UserError],
    documents: Sequence[Document],
    parse: Callable[[RawDocument, str], Parsed],
) -> dict[str, Parsed]:
    def read(on_error: OnError) -> Iterator[Answer]:
        for item in items:
            if isinstance(item, UserError):
                on_error(item)
            else:
                value = item.spans or item.tags or item.names
                yield Answer(item.where, value, item.id, item.text, item.other_ids, item.row)

    raws = {item.where: item for item in items if isinstance(item, RawDocument)}
    inputs = {d.id: _input(d) for d in whole_file(documents)}
    texts = {document.id: document.text for document in documents}
    unlabelled = inputs.keys() - texts.keys()
    return match(path, [*inputs.values()], read, lambda id, a: parse(raws[a.where], texts[id]), unlabelled)


def _input(document: Document) -> Input:
    return Input(document.id, document.text, document.other_ids if isinstance(document, FileDocument) else {})


def spans_in(raw: RawDocument, text: str, reader: SpanReader) -> Spans:
    """Read a document's spans as offsets into the input's text."""
    if raw.fault:
        raise raw.fault
    if raw.text is None or raw.text == text:
        return reader.read(raw, text)
    # Of a cell that was padded, or got other line ends, nothing tells which text the offsets were made for.
    moved = (not span.quote and raw.text[: span.stop] != text[: span.stop] for span in raw.spans)
    is_unclear = raw.kind == "cell" and raw.text.split() == text.split() and any(moved)
    if raw.kind == "text" or is_unclear or squeezed(raw.text) != squeezed(text):
        raise UserError(
            f'{raw.where}: the "text" differs from the input\'s, so its offsets may point elsewhere. '
            "Predict on the untouched text, with its own line ends."
        )
    return _carry([raw], [text], reader)[0]


def _with_sentences(path: Path, raws: Sequence[RawDocument], inputs: Sequence[Document]) -> list[RawDocument]:
    """A file of tags alone has the inputs' sentences. Its ids, if it has any, say which is which."""
    lines = [line for document in inputs for line in document.text.split("\n") if line.strip()]
    if len(raws) != len(lines):
        raise UserError(
            f"{path} has tags for {len(raws)} sentences, and the inputs have {len(lines)}. "
            "Give a tag on each line, and an empty line after each sentence."
        )
    given = ["".join(raw.sentence_ids) for raw in raws]
    own = [id for document in inputs for id in _sentence_ids(document)]
    known = own if all(own) else [str(number) for number in range(1, len(lines) + 1)]
    if len(by_id := dict(zip(given, raws, strict=True))) == len(raws) and by_id.keys() == set(known):
        raws = [by_id[id] for id in known]
    elif any(given) and given != known and not _only_count(given, own):
        raise UserError(
            f"{path}: its sentences have ids such as {some(given, 3)}, and the inputs' have "
            f"{some(known, 3)}. Give each the id of its input, or leave the ids out and keep their order."
        )
    return [raw._replace(text=line) for raw, line in zip(raws, lines, strict=True)]


def _sentence_ids(document: Document) -> Sequence[str]:
    """Give one for each line, which is empty if the file has none."""
    if isinstance(document, FileDocument) and document.sentence_ids:
        return document.sentence_ids
    count = sum(bool(line.strip()) for line in document.text.split("\n"))
    return [document.id if count == 1 and not isinstance(document.id, RowNumber) else ""] * count


def _only_count(given: Sequence[str], own: Sequence[str]) -> bool:
    """Tell whether ids that are not the inputs' leave no doubt of the order."""
    if all(map(str.isdecimal, given)):
        return set(given).isdisjoint(own) and all(int(a) < int(b) for a, b in pairwise(given))
    return not any(own)


def _recut(raws: Sequence[RawDocument], documents: Sequence[Document]) -> Sequence[Document] | None:
    """Give the inputs, if a file has their tokens in other documents, as when it lacks -DOCSTART-."""
    are_tokens = all(isinstance(d, FileDocument) and d.is_tokenized for d in documents)
    if any(raw.text is None for raw in raws) or not (are_tokens or all(r.kind == "tokens" for r in raws)):
        return None
    texts = [squeezed(raw.text or "") for raw in raws]
    own, counts = "".join(texts), Counter(texts)
    for inputs in (documents, whole_file(documents)):
        wanted = [squeezed(document.text) for document in inputs]
        if counts == Counter(wanted):
            return None
        if own == (theirs := "".join(wanted)):
            return inputs
    if counts <= Counter(wanted) or any(raw.id for raw in raws):
        return None
    same = sum(takewhile(bool, map(str.__eq__, own, theirs)))
    raw = raws[min(bisect_right(list(accumulate(map(len, texts))), same), len(raws) - 1)]
    given, expected = (repr(text[same : same + 20]) if text[same:] else "nothing" for text in (own, theirs))
    raise UserError(
        f"{raw.where}: from here on, the tokens differ from the inputs. After "
        f"{own[max(same - 20, 0) : same]!r} comes {given}, not {expected} (spaces aside). "
        "Give every token of the inputs, unchanged and in their order."
    )


def _carry(raws: Sequence[RawDocument], texts: Sequence[str], reader: SpanReader) -> list[Spans]:
    """Move spans to texts that have the same characters, apart from whitespace, in the same order."""
    places = [(number, offset) for number, text in enumerate(texts) for offset in _filled(text)]
    carried: list[list[Span]] = [[] for _ in texts]
    done = 0
    for raw in raws:
        own = _filled(raw.text or "")
        for span in reader.read(raw, raw.text or ""):
            inside = places[done + bisect_left(own, span.start) : done + bisect_left(own, span.stop)]
            starts, lasts = dict(reversed(inside)), dict(inside)
            for number, last in lasts.items():  # a span that crosses two documents gives one in each
                carried[number].append(span._replace(start=starts[number], stop=last + 1))
        done += len(own)
    return list(map(tuple, carried))


def _filled(text: str) -> list[int]:
    return [offset for word in WORD.finditer(text) for offset in range(*word.span())]
