"""Reading inputs, gold and predictions, and writing them as CoNLL-U."""

import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, repeat, zip_longest
from pathlib import Path

from baselines.core.errors import UserError, place, some
from baselines.core.files.tables import is_binary_table, names_table
from baselines.core.ids import Checklist, file_id
from baselines.core.interfaces import Examples
from baselines.core.reading import plain_name, read_lines, read_text
from baselines.core.records import is_jsonl
from baselines.corpora import conllu
from baselines.corpora.conllu import EMPTY, NO_SPACE, Row, Sentence
from baselines.parsing.formats.texts import passage_of
from baselines.parsing.records import Analysis, Passage, Tree, Trees, feats_text, is_annotated, is_tree

Labelled = tuple[Passage, Trees]

SUFFIXES = (".conllu", ".conll", ".conllx")
FIRST_WORD = re.compile(r"\s*1(-\d+)?(\t[^\t]*){5}|\s*1( +\S+){5} +(\d+|_)( +\S+){3}\s*$")
LINES_TO_TELL = 200  # how far into a file its first word may be

log = logging.getLogger(__name__)


def is_conllu(path: Path) -> bool:
    if is_binary_table(path):
        return False
    lines = (line for _, line in islice(read_lines(path), LINES_TO_TELL))
    if names_table(path):  # under a header, a wide row whose id is 1 looks like a first word
        return bool(FIRST_WORD.match(next((line for line in lines if not line.startswith("#")), "")))
    return plain_name(path).suffix.lower() in SUFFIXES or any(map(FIRST_WORD.match, lines))


def stream_passages(path: Path) -> Iterator[Passage]:
    """Read CoNLL-U, a raw text, or a folder of either."""
    files, texts = _files(path, SUFFIXES), _files(path, [".txt"])
    if path.is_dir() and files and texts:  # a treebank's folder has a licence, and its sentences as text too
        names = some([file.name for file, _ in texts])
        log.warning("%s has CoNLL-U files, so its .txt files are left out: %s.", path, names)
    for file, prefix in files or texts:
        if is_conllu(file):
            for number, sentence in enumerate(conllu.read(file), start=1):
                yield Passage.of(f"{prefix}{number}", [annotated(sentence, repeat(Analysis()))])
        elif names_table(file) or is_jsonl(file):
            raise UserError(
                f"{file} has rows or records. Name the column of the texts, as in text_column=text."
            )
        elif (text := read_text(file)).strip():
            yield passage_of(prefix.removesuffix(":") or file_id(plain_name(file).stem, file.parent), text)


def read_examples(path: Path) -> Examples[Passage, Trees]:
    """All the sentences make one treebank, which has the name of the file or folder."""
    treebank = plain_name(path).stem
    found = [one for file, prefix in _files(path, SUFFIXES) for one in read_labelled(file, prefix, treebank)]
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
    for number, sentence in enumerate(conllu.read(path), start=1):
        yield Passage.of(f"{prefix}{number}", [_bare(sentence)], treebank=treebank), (_tree(sentence, path),)


def as_examples(labelled: Sequence[Labelled]) -> Examples[Passage, Trees]:
    return Examples([passage for passage, _ in labelled], {passage.id: trees for passage, trees in labelled})


def read_predictions(path: Path, passages: Sequence[Passage]) -> dict[str, Trees]:
    """Match sentences by their words, so the order is free. Sentences with the same words match in order."""
    slots = [(passage, number) for passage in passages for number in range(len(passage.words))]
    waiting: dict[tuple[str, ...], deque[tuple[Passage, int]]] = {}
    for passage, number in slots:
        waiting.setdefault(passage.words[number], deque()).append((passage, number))
    found: dict[str, Tree] = {}
    unscored = passages[0].unscored if passages else frozenset()
    with Checklist(dict.fromkeys(_slot_id(*slot) for slot in slots), path) as checklist:
        for position, sentence in enumerate(conllu.read(path, checklist.note)):
            forms, where = tuple(word.form for word in sentence.words), place(path, sentence.line)
            if forms in unscored and not waiting.get(forms):
                continue
            with checklist.row():
                if not waiting.get(forms):
                    expected = [passage.words[number] for passage, number in slots[position : position + 1]]
                    raise UserError(f"{where}: {_why_unknown(forms, expected, forms in waiting)}")
                checklist.add(id := _slot_id(*waiting[forms].popleft()), where)
                found[id] = _tree(sentence, path)
    return {p.id: tuple(found[_slot_id(p, number)] for number in range(len(p.words))) for p in passages}


def write(path: Path, answers: Iterable[tuple[Passage, Trees]]) -> None:
    pairs = (pair for passage, trees in answers for pair in zip(passage.sentences, trees, strict=True))
    conllu.write(path, (annotated(sentence, tree) for sentence, tree in pairs))


def write_examples(path: Path, examples: Examples[Passage, Trees]) -> None:
    sentences: list[Sentence] = []
    for passage in examples.inputs:
        trees = examples.gold.get(passage.id)
        sentences += map(annotated, passage.sentences, trees) if trees else passage.sentences
    conllu.write(path, sentences)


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


def _files(path: Path, suffixes: Sequence[str]) -> list[tuple[Path, str]]:
    """Give each file to read, with what the ids of its sentences begin with."""
    if not path.is_dir():
        return [(path, "")]
    files = (
        f for f in sorted(path.rglob("[!.]*")) if f.is_file() and plain_name(f).suffix.lower() in suffixes
    )
    return [(file, f"{file_id(file.relative_to(path).as_posix(), path)}:") for file in files]


def _bare(sentence: Sentence) -> Sentence:
    """Keep only the words of a gold sentence: its lemmas and other columns would hint at the answer."""
    rows = (Row(row.id, row.form, misc=EMPTY if row.space_after else NO_SPACE) for row in sentence.rows)
    return replace(sentence, rows=tuple(row for row in rows if not row.is_empty_node))


def _tree(sentence: Sentence, path: Path) -> Tree:
    size, rows = len(sentence.words), enumerate(sentence.rows, start=sentence.line)
    return tuple(_analysis(row, size, place(path, line)) for line, row in rows if row.is_word)


def _analysis(row: Row, size: int, where: str) -> Analysis:
    if row.head != EMPTY and not (re.fullmatch("[0-9]{1,9}", row.head) and int(row.head) <= size):
        raise UserError(
            f"{where}: the head is {row.head!r:.40}. It must be 0 for the root, "
            f"or a word's id, from 1 to {size}. A blank line ends a sentence."
        )
    pairs = [pair.partition("=") for pair in row.feats.split("|") if pair != EMPTY]
    features = {name.strip(): value.strip() for name, _, value in pairs}
    if len(features) < len(pairs) or not all([*features, *features.values()]):
        raise UserError(
            f"{where}: the features are {row.feats!r:.80}. "
            "Name each once, as in Case=Nom|Number=Sing, or write _."
        )
    head = None if row.head == EMPTY else int(row.head)
    return Analysis(row.upos.upper(), feats_text(features), head, row.deprel.lower())


def _slot_id(passage: Passage, number: int) -> str:
    return passage.id if len(passage.words) == 1 else f"{passage.id}-{number + 1}"


def _why_unknown(forms: Sequence[str], expected: Sequence[Sequence[str]], is_repeated: bool) -> str:
    start = f"the sentence {' '.join(forms[:6])!r:.80}"
    if is_repeated:
        return f"{start} comes more often than in the inputs. Give each input once."
    reason = ""
    for words in expected:
        pairs = enumerate(zip_longest(forms, words, fillvalue=""), start=1)
        number, (given, wanted) = next((n, pair) for n, pair in pairs if pair[0] != pair[1])
        reason = f" Its word {number} is {given!r:.40}, where the input in that place has {wanted!r:.40}."
    return f"{start} is not among the inputs.{reason} Keep the inputs' words as they are."
