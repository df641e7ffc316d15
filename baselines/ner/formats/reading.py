"""The table of NER's formats, and making documents, gold or predictions of any of them."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.files.columns import PREDICTION, Tables, format_of_predictions, table_format
from baselines.core.files.formats import JSON_SUFFIXES, TABLE_SUFFIXES, Format, Head, format_of, is_json
from baselines.core.ids import RowNumber, StreamedIds
from baselines.core.interfaces import Examples
from baselines.corpora.pubtator import SUFFIXES as PUBTATOR_SUFFIXES
from baselines.corpora.pubtator import fits as is_pubtator
from baselines.ner import mismatches
from baselines.ner.formats import (
    conll,
    conll_writer,
    factru,
    jsonl,
    layouts,
    matching,
    plain,
    table,
)
from baselines.ner.formats.offsets import SpanReader
from baselines.ner.formats.raw import FileDocument, LabelledPart, RawDocument, Request
from baselines.ner.formats.roles import ROLES
from baselines.ner.formats.tools import (
    brat,
    doccano,
    hf_datasets,
    label_studio,
    pubtator,
    runne,
    segmenter,
    spacy_pairs,
)
from baselines.ner.spans import Document, Span, Spans, type_key

EXAMPLE = '{"id": "1", "text": "...", "spans": [...]}'
# Under a suffix such as .txt, only these names show a header. "Review" may open a line of prose.
TELLING = {"id": ["id"], "text": ["text"], "token": ["tokens"], PREDICTION: ["spans predicted_spans"]}

Labels = Sequence[str]  # the names of tags that a file gives as numbers
Test = Callable[[Head], bool]

log = logging.getLogger(__name__)


def _unless(fits: Test | None, *others: Test) -> Test:
    """A tool's export is JSON or a table too, and a table may be CoNLL. The narrower format is meant."""
    return lambda head: not any(other(head) for other in others) and bool(fits and fits(head))


def _is_folder(head: Head) -> bool:
    return head.is_folder


def _read_text(path: Path, request: Request) -> Iterable[RawDocument]:
    """Plain text has no spans. The reader of the format that was probably meant names the fault."""
    if request.role:
        return (brat if path.is_dir() else conll).read(path, request)  # type: ignore[no-any-return]
    return plain.read(path, request, lambda file: format_of(file, FORMATS).name == "text")


_is_conll = _unless(layouts.fits, _is_folder, is_json, is_pubtator, spacy_pairs.fits, label_studio.fits)
_is_table = _unless(table_format(TELLING).fits, is_pubtator, spacy_pairs.fits, label_studio.fits, _is_conll)
FORMATS: Sequence[Format[Callable[[Path, Request], Iterable[RawDocument]]]] = (
    Format(
        "jsonl",
        JSON_SUFFIXES,
        _unless(is_json, label_studio.fits, doccano.fits, runne.fits),
        jsonl.read,
        jsonl.write,
    ),
    Format("factru", (), None, factru.read, factru.write),
    Format("conll", layouts.SUFFIXES, _is_conll, conll.read, conll_writer.write),
    Format("conll_flat", (), None, conll.read, conll_writer.write_flat),
    Format("runne", (), _unless(runne.fits, label_studio.fits, doccano.fits), runne.read, runne.write),
    Format("label_studio", (), label_studio.fits, label_studio.read, label_studio.write, has_columns=False),
    Format("table", TABLE_SUFFIXES, _is_table, table.read),
    Format("conllu", (".conllu", ".conllup"), None, conll.read),
    Format("doccano", (), _unless(doccano.fits, label_studio.fits), doccano.read),
    Format("spacy", (".spacy",), spacy_pairs.fits, spacy_pairs.read),
    Format("brat", (".ann",), brat.fits, brat.read, brat.write, has_columns=False),
    Format("datasets", (), hf_datasets.fits, hf_datasets.read),
    Format("pubtator", PUBTATOR_SUFFIXES, is_pubtator, pubtator.read, has_columns=False),
    Format("text", (".txt",), _unless(_is_folder, brat.fits, hf_datasets.fits), _read_text),
)


def _read(path: Path, request: Request) -> Iterable[RawDocument]:
    return format_of(path, FORMATS).read(path, request)


def stream_documents(path: Path, labels: Labels = ()) -> Iterator[Document]:
    for document, raw in _documents(path, Request(labels=labels)):
        try:
            yield (
                segmenter.with_cuts(document, raw.row.cells) if raw.row and raw.kind != "tokens" else document
            )
        except UserError as error:
            raise UserError(f"{raw.where}: {error}") from None


def read_examples(
    path: Path, labels: Labels = (), discontinuous: str | None = None
) -> Examples[Document, Spans]:
    request = Request("gold", labels, discontinuous=discontinuous)
    listed = [(d, raw._replace(row=None)) for d, raw in _documents(path, request)]
    labelled = [(document, raw) for document, raw in listed if raw.is_labelled]
    reader = SpanReader().prove([(raw, document.text) for document, raw in labelled])
    gold = {document.id: reader.read(raw, document.text) for document, raw in labelled}
    documents = [document for document, _ in labelled]
    unquoted = [document for document, raw in labelled if not any(span.quote for span in raw.spans)]
    if miscount := mismatches.miscount_in_gold(Examples(documents, gold).select(unquoted)):
        raise UserError(
            f'{path}: spans start or end inside words. {miscount} If they are meant so, give each its "text".'
        )
    reader.warn(path)
    if len(gold) < len(listed):
        reason = "were not annotated, or were skipped or rejected"
        if not gold:
            raise UserError(f"{path}: all of its documents {reason}. Export the annotated ones.")
        log.warning("%s: left out %d documents that %s.", path, len(listed) - len(gold), reason)
        documents = LabelledPart(documents, [document for document, _ in listed])
    if cut := mismatches.cut_words(Examples(documents, gold)):
        log.warning("%s: %d spans start or end inside a word, such as %s.", path, len(cut), cut[0])
    return Examples(documents, spelt_alike(gold))


def spelt_alike(gold: Mapping[str, Spans]) -> dict[str, Spans]:
    """`per` and `PER` are one type, spelt as it first was."""
    spellings: dict[str, str] = {}
    return {
        id: tuple(
            Span(start, stop, spellings.setdefault(type_key(type), type)) for start, stop, type in spans
        )
        for id, spans in gold.items()
    }


def read_predictions(
    path: Path, documents: Sequence[Document], labels: Labels = (), discontinuous: str | None = None
) -> dict[str, Spans]:
    format, items = format_of_predictions(path, FORMATS), list[RawDocument | UserError]()
    for raw in format.read(path, Request(PREDICTION, labels, items.append, discontinuous)):
        items += [raw] if raw.is_labelled else []
    return matching.spans_by_input(path, items, documents)


def carries_gold(path: Path, labels: Labels = ()) -> bool:
    """Beside the names of columns, CoNLL's layout or a tool's own fields may show both sides."""

    def columns(role: str) -> set[str]:
        return {raw.column for raw in _read(path, Request(role, labels)) if raw.is_labelled} - {""}

    if (name := format_of(path, FORMATS).name) in ("conll", "conllu", "text"):
        return not path.is_dir() and layouts.has_both_sides(path)
    if name in ("label_studio", "datasets"):
        return bool(gold := columns("gold")) and bool(columns(PREDICTION) - gold)
    return Tables({**ROLES, "gold": [*ROLES["gold"], "layer1", "outer"]}).has_both_sides(path)


def _documents(path: Path, request: Request) -> Iterator[tuple[Document, RawDocument]]:
    with closing(StreamedIds()) as seen:
        for number, raw in enumerate(_read(path, request), start=1):
            if raw.fault:
                raise raw.fault
            if raw.text is None:
                raise UserError(
                    f'{raw.where}: no "text" string. Write {EXAMPLE}, or name its key with text_column=.'
                )
            if raw.id and not raw.row:  # `with_ids` has checked those of rows
                seen.add(raw.id, raw.where)
            id, is_tokenized = raw.id or RowNumber(number), raw.kind == "tokens"
            if is_tokenized or raw.other_ids:
                more = raw.other_ids, is_tokenized, raw.has_marker, raw.sentence_ids
                yield FileDocument(id, raw.text, *more), raw
            else:
                yield Document(id, raw.text), raw
