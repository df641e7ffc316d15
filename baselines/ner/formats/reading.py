"""Reading users' files: telling the format, and making documents, gold or predictions of its entries."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.tables import is_binary_table
from baselines.core.ids import StreamedIds, json_id
from baselines.core.interfaces import Examples
from baselines.core.reading import read_lines
from baselines.core.records import Record, is_jsonl
from baselines.ner import mismatches
from baselines.ner.formats import conll, jsonl, matching, plain, table, tokenized
from baselines.ner.formats.columns import RENAME
from baselines.ner.formats.entries import TEXT_KEYS, Entry, FileDocument, LabelledPart, Role, others_in
from baselines.ner.formats.repairs import Repairs
from baselines.ner.formats.span_lists import quotes_its_spans, read_spans
from baselines.ner.formats.tools import brat, hf_datasets, label_studio, spacy_docs
from baselines.ner.spans import Document, Span, Spans

EXAMPLE = '{"id": "1", "text": "...", "spans": [...]}'
MAX_ID_LENGTH = 100

Labels = Sequence[str]  # the names of tags that a file gives as numbers
Records = Iterator[tuple[str, Record]]

log = logging.getLogger(__name__)


def stream_documents(path: Path, labels: Labels = ()) -> Iterator[Document]:
    if path.is_dir() and not (hf_datasets.names_dataset(path) or brat.files(path, ".ann")):
        yield from plain.read_folder(path, partial(_is_plain, labels=labels))
    elif not path.is_dir() and _is_plain(path, labels):
        yield plain.read_file(path)
    else:
        yield from (document for document, _ in _documents(path, "inputs", labels))


def read_examples(path: Path, labels: Labels = ()) -> Examples[Document, Spans]:
    documents, unquoted, gold, repairs = [], [], {}, Repairs()
    for document, entry in _documents(path, "gold", labels):
        documents.append(document)
        if entry.is_labelled:
            gold[document.id] = read_spans(entry, document.text, repairs)
            unquoted += [] if quotes_its_spans(entry) else [document]
    if miscount := mismatches.miscount_in_gold(Examples(documents, gold).select(unquoted)):
        raise UserError(
            f'{path}: spans start or end inside words. {miscount} If they are meant so, give each its "text".'
        )
    repairs.warn(path)
    if len(gold) < len(documents):
        reason = "were not annotated, or were skipped or rejected"
        if not gold:
            raise UserError(f"{path}: all of its documents {reason}. Export the annotated ones.")
        log.warning("%s: left out %d documents that %s.", path, len(documents) - len(gold), reason)
        documents = LabelledPart((document for document in documents if document.id in gold), documents)
    if cut := mismatches.cut_words(Examples(documents, gold)):
        log.warning("%s: %d spans start or end inside a word, such as %s.", path, len(cut), cut[0])
    return Examples(documents, spelt_alike(gold))


def spelt_alike(gold: Mapping[str, Spans]) -> dict[str, Spans]:
    """`per` and `PER` are one type, spelt as it first was."""
    spellings: dict[str, str] = {}
    return {
        id: tuple(Span(start, stop, spellings.setdefault(type.lower(), type)) for start, stop, type in spans)
        for id, spans in gold.items()
    }


def read_predictions(path: Path, documents: Sequence[Document], labels: Labels = ()) -> dict[str, Spans]:
    entries: list[Entry] = []

    def keep(error: UserError) -> None:
        entries.append(Entry("", fault=error))

    for entry in _entries(path, "predictions", labels, keep):
        entries += [entry] if entry.is_labelled else []
    return matching.match(entries, documents, path)


def carries_gold(path: Path, labels: Labels = ()) -> bool:
    """Tell whether a file has both gold and predicted labels, as conlleval's input does."""
    with suppress(UserError):  # reading it will name the fault
        if (records := _records(path, "gold", fail)) is None:
            return not path.is_dir() and conll.has_both_sides(path, labels)
        listed = [record for _, record in records]
        if listed and label_studio.is_export(listed[0]):
            return any(map(label_studio.has_both_sides, listed))
        return jsonl.has_both_sides(listed)
    return False


def text_column(path: Path) -> str | None:
    column = table.key_column(path) if path.is_file() else None
    table.tell_of_guess(path, column)
    return column if column in TEXT_KEYS else None


def _is_plain(file: Path, labels: Labels) -> bool:
    tells = (is_jsonl, spacy_docs.holds_pairs, partial(conll.is_conll, labels=labels), table.key_column)
    return plain.names_text(file) and not any(tell(file) for tell in tells)


def _records(path: Path, role: Role, on_error: OnError) -> Records | None:
    """Give the records of a file that has one for each document. CoNLL and brat have none."""
    if hf_datasets.names_dataset(path):
        is_conll = path.is_file() and conll.names_tokens(path) and not table.key_column(path)
        rows = hf_datasets.read_dataset(path)
        return None if is_conll else ((where, table.decoded(row, where, role)) for where, row in rows)
    if path.is_dir():
        return None
    if not is_binary_table(path):
        if spacy_docs.holds_pairs(path):
            return spacy_docs.read_pairs(path)
        if is_jsonl(path) or not any(read_lines(path)):
            return jsonl.read_records(path, on_error)
    column = table.key_column(path)
    return table.read_records(path, column, role, on_error) if column else None


def _entries(path: Path, role: Role, labels: Labels, on_error: OnError = fail) -> Iterator[Entry]:
    if (records := _records(path, role, on_error)) is None:
        is_brat = path.is_dir()
        yield from brat.read_folder(path, role) if is_brat else conll.read_conll(path, role, labels)
        return
    if (first := next(records, None)) is None:
        return
    if label_studio.is_export(first[1]):
        yield from label_studio.read_entries(chain([first], records), role, path)
        return
    is_table = path.is_file() and (is_binary_table(path) or not is_jsonl(path))
    column = table.key_column(path) if is_table and role != "predictions" else None
    table.tell_of_guess(path, column)
    passed_over = set(TEXT_KEYS) - {column} if column else set()
    spelling = tokenized.Spelling(
        lambda: (r for _, r in _records(path, role, lambda _: None) or ()), role, labels
    )
    for where, record in chain([first], records):
        kept = {key: value for key, value in record.items() if key not in passed_over}
        if column in TEXT_KEYS and kept.get(column) is None:  # Parquet's empty cell
            kept[column] = ""
        entry = jsonl.entry_of(kept, where, role, spelling)._replace(others=others_in(record))
        yield entry._replace(source="cell") if is_table and entry.source == "text" else entry


def _documents(path: Path, role: Role, labels: Labels) -> Iterator[tuple[Document, Entry]]:
    with closing(StreamedIds()) as seen:
        for number, entry in enumerate(_entries(path, role, labels), start=1):
            if entry.fault:
                raise entry.fault
            seen.add(id := json_id(entry.ids.get("id", number), entry.where), entry.where)
            if not isinstance(entry.text, str):
                if entry.source == "cell":
                    raise UserError(f"{entry.where}: the row has no text. {RENAME}")
                raise UserError(f'{entry.where}: no "text" string. Write {EXAMPLE}.')
            ids, is_tokenized = {k: str(v).strip() for k, v in entry.ids.items()}, entry.source == "tokens"
            others = {
                k: v.strip() for k, v in entry.others.items() if len(v) <= MAX_ID_LENGTH and v != entry.text
            }
            if is_tokenized or others or ids.keys() - {"id"}:
                yield FileDocument(id, entry.text, ids, is_tokenized, others, entry.has_marker), entry
            else:
                yield Document(id, entry.text), entry
