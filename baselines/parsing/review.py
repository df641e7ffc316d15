"""Showing a parser's trees and errors."""

from collections.abc import Iterator, Mapping, Sequence

from baselines.core.interfaces import Examples
from baselines.core.review import Arc, Figure, Label, Line, Mistake, Piece
from baselines.corpora.conllu import EMPTY
from baselines.parsing.metric import same_morphology
from baselines.parsing.records import ELSEWHERE, UNMATCHED, Aligned, Analysis, Passage, Tree, Trees, is_tree


def draw(forms: Sequence[str], tree: Tree) -> Figure:
    labels, arcs, start = [], [], 0
    for index, (form, word) in enumerate(zip(forms, tree, strict=True)):
        upos, feats, deprel = (
            "" if value == EMPTY else value for value in (word.upos, word.feats, word.deprel)
        )
        labels.append(Label(start, start + len(form), upos, feats))
        start += len(form) + 1
        if word.head is not None:
            arcs.append(Arc(word.head - 1 if word.head else None, index, deprel))
    return Figure(" ".join(forms), labels, arcs)


def review(examples: Examples[Passage, Trees], predictions: Mapping[str, Trees]) -> Iterator[Mistake]:
    for passage in examples.inputs:
        for sentence in zip(passage.words, examples.gold[passage.id], predictions[passage.id], strict=True):
            if mistake := _mistake(passage.id, *sentence, isinstance(predictions[passage.id], Aligned)):
                yield mistake


def _mistake(id: str, forms: Sequence[str], gold: Tree, predicted: Tree, is_aligned: bool) -> Mistake | None:
    """Give the sentence twice, with the gold and the predicted analysis on each word where they differ."""
    wanted: list[Piece] = []
    given: list[Piece] = []
    arcs = tags = 0
    for form, ours, theirs in zip(forms, gold, predicted, strict=True):
        arc = ours.head is not None and (ours.head, ours.deprel) != (theirs.head, theirs.deprel)
        tag = ours.upos not in (EMPTY, theirs.upos) or same_morphology(form, ours, theirs) is False
        arcs, tags = arcs + arc, tags + tag
        if arc or tag:
            wanted += [Piece(form, "missed", _note(ours, theirs, forms, arc, tag)), Piece(" ")]
            given += [Piece(form, "spurious", _note(theirs, ours, forms, arc, tag)), Piece(" ")]
        else:
            wanted += [Piece(form), Piece(" ")]
            given += [Piece(form), Piece(" ")]
    if not (arcs or tags):
        return None
    is_broken = arcs and not is_aligned and not is_tree([word.head for word in predicted])
    summary = f"wrong arcs: {arcs}, wrong tags: {tags}{', not a tree' if is_broken else ''}"
    return Mistake(id, arcs + tags, summary, [Line("gold", wanted[:-1]), Line("predicted", given[:-1])])


def _note(word: Analysis, other: Analysis, forms: Sequence[str], arc: bool, tag: bool) -> str:
    if word == UNMATCHED:
        return "cut otherwise"
    parts = []
    if tag:
        parts += [word.upos, *(f"{k}={v}" for k, v in word.features.items() if other.features.get(k) != v)]
    if arc and word.head == ELSEWHERE:
        parts += [f"{word.deprel} of a word that the sentence lacks"]
    elif arc:
        parts += [f"{word.deprel} of {forms[word.head - 1]}" if word.head else word.deprel]
    return " ".join(parts)
