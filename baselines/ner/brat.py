"""brat's standoff format: beside each .txt file, an .ann file of spans."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from baselines.core.errors import UserError, expecting, some
from baselines.core.ids import file_id
from baselines.core.reading import CLUTTER, read_lines, read_text
from baselines.core.records import Record
from baselines.ner.spans import Span, flatten

NOT_AN_ENTITY = re.compile(r"[REAMN#*]\d*\s")  # relations, events, attributes, links and notes
ANY_ID = re.compile(r"[TREAMN]\d+\s|[#*]\d*\s|\S+\s+\S+\s+\d+\s+\d+")  # or a line with offsets

log = logging.getLogger(__name__)


def files(folder: Path, suffix: str) -> list[Path]:
    found = (file for file in sorted(folder.rglob("*")) if file.suffix.lower() == suffix)
    return [file for file in found if not CLUTTER.search(file.relative_to(folder).as_posix())]


def read_folder(folder: Path, *, labelled: bool) -> Iterator[tuple[str, Record]]:
    """A document's id is its path within the folder, without the suffix."""
    texts, annotations = ({f.with_suffix(""): f for f in files(folder, kind)} for kind in (".txt", ".ann"))
    alone = sorted(str(texts.get(stem) or annotations[stem]) for stem in texts.keys() ^ annotations)
    if alone and labelled:
        raise UserError(
            f"Each .txt file needs an .ann file, even an empty one, and the reverse: {some(alone)}."
        )
    hidden = 0
    for stem, file in texts.items():
        id, text = file_id(stem.relative_to(folder).as_posix(), folder), read_text(file)
        spans = set(read_spans(annotations[stem], text) if labelled else ())
        flat = flatten(sorted(spans))
        hidden += len(spans) - len(flat)
        yield (
            str(annotations.get(stem, file)),
            {"id": id, "text": text, "spans": [list(span) for span in flat]},
        )
    if hidden:
        log.warning(
            "%s: left out %d spans that overlap an earlier or longer one. The task is flat.", folder, hidden
        )


def read_spans(annotation_file: Path, text: str) -> Iterator[Span]:
    """A discontinuous span is read as one span, from its first character to its last."""
    for where, line, *rest in _entity_lines(annotation_file):
        with expecting("an id, a type, a start, a stop and the entity's text", where):
            _, type, offsets, surface = re.findall(r"^(\S+)\s+(\S+)\s+(\d+\s+\d+(?:;\d+ \d+)*)(.*)", line)[0]
            pieces = [(int(start), int(stop)) for start, stop in map(str.split, offsets.split(";"))]
        held = " ".join(text[start:stop] for start, stop in pieces)
        if held.split() not in (surface.split(), " ".join([surface, *rest]).split()):
            raise UserError(
                f"{where}: the text at {offsets} is {held[:80]!r}, not {surface.strip()[:80]!r}. "
                "Offsets count an emoji as one, no byte-order mark, and both characters of CRLF. "
                "If the text was saved again, restore the text's line ends."
            )
        if rest:
            log.warning("%s: the entity's text runs on to the next line. Its offsets decide the span.", where)
        yield Span(min(pieces)[0], max(pieces)[1], type)


def _entity_lines(annotation_file: Path) -> list[list[str]]:
    """Give each entity's place and line, and then the lines with no id that follow it."""
    found: list[list[str]] = []
    for where, line in read_lines(annotation_file):
        if found and not ANY_ID.match(line):
            found[-1].append(line)
        else:
            found.append([where, line])
    return [lines for lines in found if not NOT_AN_ENTITY.match(lines[1])]
