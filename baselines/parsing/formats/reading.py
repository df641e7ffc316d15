"""Reading inputs and gold, and writing them as CoNLL-U."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, repeat, starmap
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.columns import TEXTS, assign, columns_of, json_rows, table_rows, with_ids
from baselines.core.files.formats import format_of
from baselines.core.files.sentences import TOKENS, joined_tokens
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples
from baselines.core.reading import plain_name
from baselines.corpora import conllu
from baselines.corpora.conllu import EMPTY, NO_SPACE, Row, Sentence
from baselines.corpora.plain_texts import INPUTS, files_in
from baselines.parsing.formats.texts import passage_of
from baselines.parsing.records import (
    Aligned,
    Analysis,
    Passage,
    Tree,
    Trees,
    feats_text,
    is_annotated,
    is_tree,
)

Labelled = tuple[Passage, Trees]

HEAD = re.compile("[0-9]{1,9}")
ID_OR_TEXT = re.compile(r"#\s*(sent_id|text|new(doc|par)( id)?)\s*(=|$)", re.IGNORECASE)
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b", re.IGNORECASE)
# Where no prose is read, a file under these names that fits nothing gets the fault of its first bad line.
CONLLU = replace(conllu.FORMAT, suffixes=(*conllu.SUFFIXES, ".txt", ""))
ROWS = {"jsonl": json_rows, "table": table_rows}
TOKEN_ROLES = {**TEXTS, TOKENS: [TOKENS]}

log = logging.getLogger(__name__)


def stream_passages(path: Path) -> Iterator[Passage]:
    """In a folder, CoNLL-U comes first: a treebank has a licence, and its sentences as text too."""
    for file, prefix in _files(path, conllu.SUFFIXES, [".txt"]):
        if (format := format_of(file, INPUTS)) is conllu.FORMAT:
            for number, sentence in enumerate(conllu.read(file), start=1):
                yield Passage.of(f"{prefix}{number}", [annotated(sentence, repeat(Analysis()))])
            continue
        if format.name in ROWS and _has_only_tokens(file):
            rows = with_ids(partial(ROWS[format.name], file, TOKEN_ROLES, [TOKENS]), file)
            yield from (_of_row(prefix + id, None, row.where, row.cells) for id, row in rows)
            continue
        for id, text, row in format.read(file):
            if row:
                yield _of_row(prefix + id, text, row.where, row.cells)
            elif text.strip():
                yield passage_of(prefix[:-1] if prefix and format.name == "text" else prefix + id, text, {})


def _has_only_tokens(path: Path) -> bool:
    found = assign(path, columns_of(path, TOKEN_ROLES, nested=False), TOKEN_ROLES)
    return TOKENS in found and "text" not in found and "text" not in Source.of(path).columns


def _of_row(id: str, text: str | None, where: str, cells: Mapping[str, Any]) -> Passage:
    own = {name: cell for name, cell in cells.items() if name != "segmenter"}  # that is a setting's key
    try:
        return passage_of(id, joined_tokens(own) if text is None else text, own)
    except UserError as error:
        raise UserError(f"{where}: {error}") from None


def read_examples(path: Path) -> Examples[Passage, Trees]:
    """All the sentences make one treebank, which has the name of the file or folder."""
    treebank = plain_name(path).stem
    found = [
        one for file, prefix in _files(path, conllu.SUFFIXES) for one in read_labelled(file, prefix, treebank)
    ]
    labelled = [(passage, trees) for passage, trees in found if any(map(is_annotated, trees))]
    if found and not labelled:
        raise UserError(f"{path} has no tags or heads. Check that it is the annotated file.")
    if len(labelled) < len(found):
        log.warning("%s: left out %d sentences that have no tags or heads.", path, len(found) - len(labelled))
        unscored = frozenset(passage.words[0] for passage, [tree] in found if not is_annotated(tree))
        labelled = [(replace(passage, unscored=unscored), trees) for passage, trees in labelled]
    _warn_of_odd_arcs(labelled, path)
    return as_examples(labelled)


def _warn_of_odd_arcs(labelled: Sequence[Labelled], path: Path) -> None:
    heads = [(passage, [word.head for word in tree]) for passage, [tree] in labelled]
    if broken := [passage for passage, own in heads if None not in own and not is_tree(own)]:
        log.warning(
            "%s: %d sentences have several roots or a cycle, so no tree can match them. The first is %s.",
            *(path, len(broken), f"sentence {broken[0].id}, at line {broken[0].sentences[0].line}"),
        )


def read_labelled(path: Path, prefix: str, treebank: str) -> Iterator[Labelled]:
    for number, sentence in enumerate(format_of(path, [CONLLU]).read(path), start=1):
        passage = Passage.of(f"{prefix}{number}", [_bare(sentence)], treebank=treebank)
        yield passage, (tree_of(sentence, str(path)),)


def as_examples(labelled: Sequence[Labelled]) -> Examples[Passage, Trees]:
    return Examples([passage for passage, _ in labelled], {passage.id: trees for passage, trees in labelled})


def write(path: Path, answers: Iterable[tuple[Passage, Trees | None]]) -> None:
    conllu.write(path, chain.from_iterable(starmap(parsed, answers)))


def parsed(passage: Passage, trees: Trees | None) -> Iterable[Sentence]:
    if isinstance(trees, Aligned):
        return starmap(annotated, trees.own.parses)
    return map(annotated, passage.sentences, trees) if trees else passage.sentences


def without_notes(passage: Passage) -> Passage:
    """Keep only the comments that give ids and texts: an annotator's may hold the answer."""
    kept = (replace(s, comments=tuple(filter(ID_OR_TEXT.match, s.comments))) for s in passage.sentences)
    return replace(passage, sentences=tuple(kept))


def renamed(passage: Passage, id: str) -> Passage:
    names = [id] if len(passage.words) == 1 else [f"{id}-{n + 1}" for n in range(len(passage.words))]
    sentences = [
        replace(_bare(sentence), comments=(f"# sent_id = {name}", f"# text = {sentence.text}"))
        for name, sentence in zip(names, passage.sentences, strict=True)
    ]
    return Passage.of(id, sentences, passage.text, passage.treebank)


def documents_in(passages: Iterable[Passage]) -> list[list[Passage]]:
    """A document runs from one `# newdoc` to the next. With none before it, a sentence stands alone."""
    documents, is_open = list[list[Passage]](), False
    for passage in passages:
        opens = any(NEW_DOCUMENT.match(line) for sentence in passage.sentences for line in sentence.comments)
        if opens or not is_open:
            documents.append([])
        documents[-1].append(passage)
        is_open |= opens
    return documents


def annotated(sentence: Sentence, tree: Iterable[Analysis]) -> Sentence:
    """Put a tree into a sentence's words. Its enhanced graph, empty nodes included, was of another tree."""
    words, rows = iter(tree), []
    for row in sentence.rows:
        if row.is_word:
            upos, feats, head, deprel = next(words)
            number = EMPTY if head is None else str(head)
            row = row._replace(upos=upos, feats=feats, head=number, deprel=deprel, deps=EMPTY)
        if not row.is_empty_node:
            rows.append(row)
    return replace(sentence, rows=tuple(rows))


def _files(path: Path, *choices: Sequence[str]) -> list[tuple[Path, str]]:
    """Give each file to read, with what the ids of its sentences begin with."""
    return (
        [(f, f"{name}:") for name, f in files_in(path, *choices).items()] if path.is_dir() else [(path, "")]
    )


def _bare(sentence: Sentence) -> Sentence:
    """Keep only the words of a gold sentence: its lemmas and other columns would hint at the answer."""
    rows = (Row(row.id, row.form, misc=EMPTY if row.space_after else NO_SPACE) for row in sentence.rows)
    return replace(sentence, rows=tuple(row for row in rows if not row.is_empty_node))


def tree_of(sentence: Sentence, source: str) -> Tree:
    size, tree = len(sentence.words), []
    for line, row in enumerate(sentence.rows, start=sentence.line):
        try:
            tree += [_analysis(row, size)] if row.is_word else []
        except UserError as error:
            raise UserError(f"{source}, line {line}: {error}") from None
    return tuple(tree)


def _analysis(row: Row, size: int) -> Analysis:
    if row.head != EMPTY and not (HEAD.fullmatch(row.head) and int(row.head) <= size):
        raise UserError(
            f"the head is {row.head!r:.40}. It must be 0 for the root, "
            f"or a word's id, from 1 to {size}. A blank line ends a sentence."
        )
    head = None if row.head == EMPTY else int(row.head)
    return Analysis(row.upos.upper(), _in_order(row.feats), head, row.deprel.lower())


@lru_cache(10_000)
def _in_order(feats: str) -> str:
    pairs = [pair.partition("=") for pair in feats.split("|") if pair != EMPTY]
    features = {name.strip(): value.strip() for name, _, value in pairs}
    if len(features) < len(pairs) or not all([*features, *features.values()]):
        raise UserError(
            f"the features are {feats!r:.80}. Name each once, as in Case=Nom|Number=Sing, or write _."
        )
    return feats_text(features)
