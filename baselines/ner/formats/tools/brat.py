"""brat's standoff format: beside each .txt file, an .ann file of spans."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from pathlib import Path

from baselines.core.errors import UserError, expecting, some
from baselines.core.files.formats import Head
from baselines.core.reading import read_lines, read_text
from baselines.core.writing import require_new_folder, staged, write_text
from baselines.corpora import plain_texts
from baselines.ner.formats.offsets import SpanReader
from baselines.ner.formats.raw import RawDocument, RawSpan, Request
from baselines.ner.spans import Bounds, Document, Span, Spans

NOT_AN_ENTITY = re.compile(r"[REAMN#*]\d*\s")  # relations, events, attributes, links and notes
ANY_ID = re.compile(r"[TREAMN]\d+\s|[#*]\d*\s|\S+\s+\S+\s+\d+\s+\d+")  # or a line with offsets
FILE_NAME = re.compile(r"(?!\.)[^\x00-\x1f/\\:]{1,120}")
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
DISCONTINUOUS = ("cover", "split", "skip")  # what may be done with a span that has gaps
CONFIGURATION = """[entities]
{types}
[relations]
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>
[events]
[attributes]
"""

log = logging.getLogger(__name__)


def fits(head: Head) -> bool:
    return head.is_folder and any(file.suffix.lower() == ".ann" for file in plain_texts.contents(head.path))


def read(folder: Path, request: Request) -> Iterator[RawDocument]:
    if not folder.is_dir():
        raise UserError(f"{folder} is no folder. For brat, name the folder of the .txt and .ann files.")
    files = [file for file in plain_texts.contents(folder) if file.suffix != ".conf"]  # brat's own settings
    texts, annotations = (
        {f.with_suffix(""): f for f in files if f.suffix.lower() == kind} for kind in (".txt", ".ann")
    )
    alone = sorted(str(texts.get(stem) or annotations[stem]) for stem in texts.keys() ^ annotations)
    if alone and request.role:
        raise UserError(
            f"Each .txt file needs an .ann file, even an empty one, and the reverse: {some(alone)}."
        )
    known = {*texts.values(), *(file for stem, file in annotations.items() if stem in texts)}
    plain_texts.warn_of_unread(folder, set(files) - known, "brat's .txt and .ann")
    reader = SpanReader(takes_lemmas=False)
    for stem, file in texts.items():
        id, text = plain_texts.id_in(folder, file), read_text(file)
        listed = list(_annotations(annotations[stem], text)) if request.role else []
        where = str(annotations.get(stem, file))
        spans = [
            RawSpan(*span, text[span.start : span.stop])
            for own, pieces in zip(listed, _recounted(listed, text, where, reader), strict=True)
            for span in _without_gaps(pieces, text, request.discontinuous, own[0].where)
        ]
        yield RawDocument(where, text, sorted(spans), id)
    reader.warn(folder)


def write(folder: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    """A folder that has files is refused, since they may be someone's corrections."""
    require_new_folder(folder, "output")
    types = set[str]()
    with staged(folder) as draft:
        for document, spans in answers:
            if (
                not all(map(FILE_NAME.fullmatch, document.id.split("/")))
                or (draft / f"{document.id}.txt").exists()
            ):
                raise UserError(f"The id {document.id!r} cannot name a file of its own. Use format=jsonl.")
            if document.text.startswith("\ufeff"):
                raise UserError(f"The text {document.id!r} starts with a byte-order mark. Use format=jsonl.")
            types.update(span.type for span in spans)
            write_text(draft / f"{document.id}.txt", document.text)
            lines = (_line(number, span, document.text) for number, span in enumerate(spans, start=1))
            write_text(draft / f"{document.id}.ann", lines)
        write_text(draft / "annotation.conf", CONFIGURATION.format(types="\n".join(sorted(types))))


def _line(number: int, span: Span, text: str) -> str:
    """brat has a piece of a span for each line of the text that it covers."""
    if span.type.split() != [span.type]:
        raise UserError(f"brat cannot hold the type {span.type!r}, which has a space. Use format=jsonl.")
    pieces = list(LINE.finditer(text, span.start, span.stop))
    offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
    return f"T{number}\t{span.type} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n"


def read_spans(annotation_file: Path, text: str) -> Iterator[Span]:
    """Read a named corpus, whose offsets are known to be right: a span that misses its text is refused.

    A discontinuous span covers its gaps. That is part of the data set, whose digest signs its scores.
    """
    for pieces in _annotations(annotation_file, text):
        for start, stop, _, name, _, where in pieces:
            if name != text[start:stop]:
                raise UserError(
                    f"{where}: the text at {start} {stop} is {text[start:stop][:80]!r}, not {name[:80]!r}. "
                    "Offsets count an emoji as one, no byte-order mark, and both characters of CRLF. "
                    "If the text was saved again, restore the text's line ends."
                )
        yield _joined(pieces)


def _recounted(
    annotations: Sequence[Sequence[RawSpan]], text: str, where: str, reader: SpanReader
) -> list[list[Span]]:
    """Each .ann file proves its own way of counting, since one text may have been saved again."""
    raw = RawDocument(where, text, [piece for pieces in annotations for piece in pieces])
    placed = iter(reader.prove([(raw, text)]).placed(raw, text))
    return [list(islice(placed, len(pieces))) for pieces in annotations]


def _without_gaps(pieces: Sequence[Span], text: str, choice: str | None, where: str) -> list[Span]:
    """brat also breaks a span at each line's end, so white space between two pieces is no gap."""
    parts = [min(pieces)]
    for piece in sorted(pieces):
        if text[parts[-1].stop : piece.start].strip():
            parts.append(piece)
        else:
            parts[-1] = _joined([parts[-1], piece])
    if len(parts) == 1 or choice == "split":
        return parts
    if choice is None:
        shown = " … ".join(text[start:stop] for start, stop, _ in parts)
        raise UserError(
            f"{where}: the span {shown[:80]!r} has a gap, which a span here cannot have. Say what to do with "
            "such spans: discontinuous=cover takes in the gap, discontinuous=split makes a span of each "
            "piece, and discontinuous=skip leaves them out."
        )
    return [_joined(parts)] if choice == "cover" else []


def _joined(pieces: Sequence[Span | RawSpan]) -> Span:
    return Span(min(p.start for p in pieces), max(p.stop for p in pieces), pieces[0].type)


def _annotations(annotation_file: Path, text: str) -> Iterator[list[RawSpan]]:
    """Yield the pieces of each entity."""
    for where, line, *rest in _entity_lines(annotation_file, text):
        with expecting("an id, a type, a start, a stop and the entity's text", where):
            _, type, offsets, surface = re.findall(r"^(\S+)\s+(\S+)\s+(\d+\s+\d+(?:;\d+ \d+)*)(.*)", line)[0]
            bounds = [(int(start), int(stop)) for start, stop in map(str.split, offsets.split(";"))]
        if rest:
            log.warning("%s: the entity's text runs on to the next line. Its offsets decide the span.", where)
        names, surfaces = (
            [text[a:b] for a, b in bounds],
            [surface.strip(), "\n".join([surface, *rest]).strip()],
        )
        if " ".join(names).split() not in [surface.split() for surface in surfaces]:
            names = _names(surfaces, bounds)
        yield [RawSpan(*own, type, name, where=where) for name, own in zip(names, bounds, strict=True)]


def _names(surfaces: Sequence[str], bounds: Sequence[Bounds]) -> list[str]:
    """Share out the entity's text, which has a space between pieces, by the lengths that the offsets give."""
    starts = list(accumulate((stop - start + 1 for start, stop in bounds), initial=0))
    surface = min(surfaces, key=lambda surface: abs(len(surface) + 1 - starts[-1]))
    return [surface[start:stop].strip() for start, stop in pairwise([*starts[:-1], len(surface)])]


def _entity_lines(annotation_file: Path, text: str) -> list[list[str]]:
    """Give each entity's place and line, and then the lines of the text that it runs on to."""
    found: list[list[str]] = []
    for where, line in read_lines(annotation_file):
        bare = line.lstrip("\ufeff \t")
        # A note may have several lines too. Any other line with no id is a fault.
        if found and not ANY_ID.match(bare) and (bare.strip() in text or found[-1][1].startswith("#")):
            found[-1].append(line)
        else:
            found.append([where, bare])
    return [lines for lines in found if not NOT_AN_ENTITY.match(lines[1])]
