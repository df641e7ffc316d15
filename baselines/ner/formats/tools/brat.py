"""brat's standoff format: beside each .txt file, an .ann file of spans."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, expecting, some
from baselines.core.files.offsets import Named
from baselines.core.ids import file_id
from baselines.core.reading import read_lines, read_text
from baselines.ner.formats import folders
from baselines.ner.formats.entries import Entry, Role
from baselines.ner.formats.repairs import JOINED, Repairs, locate
from baselines.ner.spans import Bounds, Span

NOT_AN_ENTITY = re.compile(r"[REAMN#*]\d*\s")  # relations, events, attributes, links and notes
ANY_ID = re.compile(r"[TREAMN]\d+\s|[#*]\d*\s|\S+\s+\S+\s+\d+\s+\d+")  # or a line with offsets

log = logging.getLogger(__name__)


class Annotation(NamedTuple):
    type: str
    pieces: list[Named]  # several, if the span is discontinuous


def files(folder: Path, suffix: str) -> list[Path]:
    return [file for file in folders.contents(folder) if file.suffix.lower() == suffix]


def read_folder(folder: Path, role: Role) -> Iterator[Entry]:
    """A document's id is its path within the folder, without the suffix."""
    texts, annotations = ({f.with_suffix(""): f for f in files(folder, kind)} for kind in (".txt", ".ann"))
    alone = sorted(str(texts.get(stem) or annotations[stem]) for stem in texts.keys() ^ annotations)
    if alone and role != "inputs":
        raise UserError(
            f"Each .txt file needs an .ann file, even an empty one, and the reverse: {some(alone)}."
        )
    known = {*texts.values(), *(file for stem, file in annotations.items() if stem in texts)}
    others = (file for file in folders.contents(folder) if file.suffix != ".conf")  # brat's own settings
    folders.warn_of_unread(folder, others, known, "brat's .txt and .ann")
    repairs = Repairs()
    for stem, file in texts.items():
        id, text = file_id(stem.relative_to(folder).as_posix(), folder), read_text(file)
        spans = _repaired_spans(annotations[stem], text, repairs) if role != "inputs" else []
        quoted = [span._asdict() | {"text": text[span.start : span.stop]} for span in sorted(spans)]
        yield Entry(str(annotations.get(stem, file)), text, quoted, {"id": id})
    repairs.warn(folder)


def read_spans(annotation_file: Path, text: str) -> Iterator[Span]:
    """Read a named corpus, whose offsets are known to be right: a span that misses its text is refused."""
    for type, pieces in _annotations(annotation_file, text):
        for name, start, stop, where in pieces:
            if name != text[start:stop]:
                raise UserError(
                    f"{where}: the text at {start} {stop} is {text[start:stop][:80]!r}, not {name[:80]!r}. "
                    "Offsets count an emoji as one, no byte-order mark, and both characters of CRLF. "
                    "If the text was saved again, restore the text's line ends."
                )
        yield _span(type, [(piece.start, piece.stop) for piece in pieces])


def _repaired_spans(annotation_file: Path, text: str, repairs: Repairs) -> list[Span]:
    annotations = list(_annotations(annotation_file, text))
    for _, pieces in annotations:
        if len(pieces) > 1:
            repairs.note(JOINED, pieces[0].place)
    places = iter(
        locate(text, [piece for _, pieces in annotations for piece in pieces], repairs, verbatim=True)
    )
    return [_span(type, list(islice(places, len(pieces)))) for type, pieces in annotations]


def _span(type: str, pieces: Sequence[Bounds]) -> Span:
    """A discontinuous span is read as one span, from its first character to its last."""
    return Span(min(pieces)[0], max(pieces)[1], type)


def _annotations(annotation_file: Path, text: str) -> Iterator[Annotation]:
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
        yield Annotation(type, [Named(name, *own, where) for name, own in zip(names, bounds, strict=True)])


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
