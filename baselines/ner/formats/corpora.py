"""Naeval's five corpus formats, each adapted to flat PER, LOC and ORG as Naeval adapts it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from baselines.core.errors import UserError, expecting
from baselines.core.files.tokenizer import tokenize
from baselines.core.reading import read_lines, read_text
from baselines.core.records import read_jsonl
from baselines.ner import bio
from baselines.ner.formats.tools import brat
from baselines.ner.spans import (
    Document,
    Span,
    Spans,
    flatten,
    to_character_spans,
    to_token_spans,
    trim,
    trim_both,
)

Labelled = tuple[Document, Spans]

QUOTES = "\"'”«„ʼ»“ʻ"
BLANKS = " \t"
TYPES = {"PER": "PER", "LOC": "LOC", "ORG": "ORG", "GEOPOLIT": "LOC", "MEDIA": "ORG"}
# For each kind of factRuEval object but Person: the parts that hold its name, and their type.
FACTRU_NAMES = {"org": ("org_name", "ORG"), "location": ("loc_name", "LOC"), "locorg": ("loc_name", "LOC")}


def read_factru(text_file: Path) -> Labelled:
    text = read_text(text_file)
    parts = {}
    for where, line in read_lines(text_file.with_suffix(".spans")):
        with expecting("an id, a kind, a start and a length", where):
            id, kind, start, length = line.split()[:4]
            parts[id] = _inside(Span(int(start), int(start) + int(length), kind.lower()), text, where)
    spans = []
    for where, line in read_lines(text_file.with_suffix(".objects")):
        with expecting("an id, a type and ids from the .spans file", where):
            _, kind, *ids = line.partition("#")[0].lower().split()
            own = [parts[id] for id in ids]
            if kind == "person":
                spans.append(Span(min(part.start for part in own), max(part.stop for part in own), "PER"))
            elif kind in FACTRU_NAMES:
                name, type = FACTRU_NAMES[kind]
                spans += flatten(part._replace(type=type) for part in own if part.type == name)
    return _finish(f"{text_file.parent.name}/{text_file.stem}", text, flatten(spans))


def read_collection5(root: Path, keeps: Callable[[int], bool]) -> Iterator[Labelled]:
    """Read a brat folder or a dump. `keeps` selects by index in id order, before the slow tokenising."""
    found = map(_collection5_brat, root.rglob("*.ann")) if root.is_dir() else _collection5_dump(root)
    for place, (id, text, spans) in enumerate(sorted(found, key=lambda document: document[0])):
        if keeps(place):
            yield _finish(id, text, (trim_both(span, text, QUOTES) for span in flatten(spans)))


def _collection5_brat(annotation_file: Path) -> tuple[str, str, list[Span]]:
    text = read_text(annotation_file.with_suffix(".txt"))
    return annotation_file.stem, text, list(brat.read_spans(annotation_file, text))


def _collection5_dump(path: Path) -> Iterator[tuple[str, str, list[Span]]]:
    for where, record in read_jsonl(path):
        with expecting('a "source" object with "id", "text" and "spans"', where):
            source = record["source"]
            id, text = source["id"], source["text"]
            if not isinstance(text, str):
                raise TypeError
            spans = [_inside(Span(s["start"], s["stop"], s["type"]), text, where) for s in source["spans"]]
        yield id, text, spans


def read_bsnlp(id: str, raw_file: Path, annotation_file: Path, *, strip_mentions: bool) -> Labelled:
    """The annotation lists mentions without offsets, so every occurrence of one is a span."""
    with expecting("four header lines, then the text", str(raw_file)):
        text = read_text(raw_file, translate_newlines=True).split("\n", 4)[4]
    spans = []
    for number, (where, line) in enumerate(read_lines(annotation_file)):
        if number == 0 and len(line.split()) == 1:  # the document's id
            continue
        with expecting("a mention, a lemma and a type, separated by tabs", where):
            mention, _, type = line.split("\t")[:3]
        if mention := mention.strip() if strip_mentions else mention:
            spans += [Span(*match.span(), type.strip()) for match in re.finditer(re.escape(mention), text)]
    return _finish(id, text, flatten(spans))  # events and products hide the names inside them


def read_gareev(path: Path) -> Labelled:
    rows = []
    for where, line in read_lines(path):
        with expecting("a token, a tab and a BIO tag", where):
            word, tag = line.strip().rsplit(maxsplit=1)
            rows.append((word, _tag(tag)))
    text, spans = _join(rows)
    trimmed = (trim_both(trim(span, text, "." + BLANKS), text, QUOTES + BLANKS) for span in spans)
    return _finish(path.stem.removesuffix(".txt"), text, trimmed)


def read_wikiner(path: Path) -> Iterator[Labelled]:
    for number, (where, line) in enumerate(read_lines(path), start=1):
        with expecting("tokens like word|POS|tag, separated by spaces", where):
            cells = (cell.rsplit("|", 2) for cell in re.findall(f"[^{BLANKS}]+", line))
            rows = [(word, _tag(tag)) for word, _, tag in cells]
        yield _finish(str(number), *_join(rows))


def _join(rows: Sequence[tuple[str, str]]) -> tuple[str, Spans]:
    return bio.join([word for word, _ in rows], [tag for _, tag in rows])


def _tag(tag: str) -> str:
    if not re.fullmatch(r"O|[BI]-\w+", tag.upper()):
        raise ValueError(tag)
    return tag.upper()


def _finish(id: str, text: str, spans: Iterable[Span]) -> Labelled:
    """Keep the three types, and the spans that start and end on token boundaries."""
    kept = (Span(a, b, TYPES[type.upper()]) for a, b, type in spans if a < b and type.upper() in TYPES)
    tokens = tokenize(text)
    return Document(id, text), to_character_spans(to_token_spans(kept, tokens), tokens)


def _inside(span: Span, text: str, where: str) -> Span:
    if not 0 <= span.start <= span.stop <= len(text):
        raise UserError(
            f"{where}: the span {span.start}-{span.stop} is outside its text of {len(text)} characters. "
            "Check that the text is the original, with its own line ends."
        )
    return span
