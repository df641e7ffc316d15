"""What a parser gets and gives."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from baselines.corpora.conllu import EMPTY, Sentence

ROOT = "root"  # the relation of the word whose head is 0


@dataclass(frozen=True)
class Passage:
    """One input: a sentence of a CoNLL-U file, or a raw text, which may have any number of sentences."""

    id: str
    words: tuple[tuple[str, ...], ...]  # the forms of each sentence
    text: str = field(compare=False)
    sentences: tuple[Sentence, ...] = field(compare=False)  # the lines that the output repeats
    treebank: str = field(default="", compare=False)
    # The words of its file's sentences that have no gold. Predictions may have those too.
    unscored: frozenset[tuple[str, ...]] = field(default=frozenset(), compare=False, repr=False)
    is_raw: bool = field(default=False, compare=False, repr=False)  # true if its words are only our guess
    # Of a sentence that a loaded model was given in place of a text: where it starts in the whole.
    offset: int | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, id: str, sentences: Sequence[Sentence], text: str | None = None, treebank: str = "") -> Self:
        words = tuple(tuple(word.form for word in sentence.words) for sentence in sentences)
        text = " ".join(sentence.text for sentence in sentences) if text is None else text
        return cls(id, words, text, tuple(sentences), treebank)


class Analysis(NamedTuple):
    """The annotation of one word. In gold, the tags or the arc may be absent."""

    upos: str = EMPTY
    feats: str = EMPTY  # as `feats_text` writes them
    head: int | None = None  # words count from 1, and 0 is the root
    deprel: str = EMPTY

    @property
    def features(self) -> dict[str, str]:
        pairs = (pair.partition("=") for pair in self.feats.split("|") if pair != EMPTY)
        return {name: value for name, _, value in pairs}


Tree = tuple[Analysis, ...]  # of one sentence
Trees = tuple[Tree, ...]  # of one passage

ELSEWHERE = -1  # an aligned word's head, if that is no word of the gold's sentence
UNMATCHED = Analysis("", head=ELSEWHERE, deprel="")  # of a gold word that the system does not have


@dataclass(frozen=True)
class OwnParse:
    """What a system that cut the text itself has in one passage."""

    parses: list[tuple[Sentence, Tree]] = field(default_factory=list)  # of the sentences that start there
    words: list[tuple[str, Analysis]] = field(default_factory=list)  # those that the gold does not have
    counts: Counter[str] = field(default_factory=Counter)  # such as gold_tokens and right_sentences


class Aligned(Trees):
    """A parse with other words or sentences, moved onto the passage's."""

    own: OwnParse

    def __new__(cls, trees: Iterable[Tree], own: OwnParse | None = None) -> Self:
        aligned = super().__new__(cls, trees)
        aligned.own = own or OwnParse()
        return aligned


class Word(NamedTuple):
    """A word as a loaded model gives it. The offsets are into the whole text."""

    id: int
    text: str
    upos: str
    feats: dict[str, str]
    head: int | None
    deprel: str
    start: int
    stop: int


def feats_text(features: Mapping[str, str]) -> str:
    """Write features in the order that Universal Dependencies requires."""
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower)) or EMPTY


def by_passage(passages: Sequence[Passage], trees: Iterable[Tree]) -> dict[str, Trees]:
    """Group the trees of all the passages' sentences, which come in order."""
    remaining: Iterator[Tree] = iter(trees)
    return {passage.id: tuple(next(remaining) for _ in passage.words) for passage in passages}


def own_trees(trees: Trees) -> Trees:
    """Give the trees as the system made them."""
    return tuple(tree for _, tree in trees.own.parses) if isinstance(trees, Aligned) else trees


def is_annotated(tree: Tree) -> bool:
    return any(word.upos != EMPTY or word.head is not None for word in tree)


def is_tree(heads: Sequence[int | None]) -> bool:
    """Tell whether there is exactly one root, from which every word can be reached."""
    children: dict[int | None, list[int]] = {}
    for word, head in enumerate(heads, start=1):
        children.setdefault(head, []).append(word)
    reached = [0]
    for word in reached:
        reached += children.get(word, ())
    return heads.count(0) == 1 and len(reached) == len(heads) + 1
