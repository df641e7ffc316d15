"""Showing a parser's errors."""

from collections.abc import Iterator, Mapping, Sequence

from baselines.core.interfaces import Examples, Rows
from baselines.core.review import Line, Mistake, Piece
from baselines.corpora.conllu import EMPTY
from baselines.parsing.metric import same_morphology
from baselines.parsing.records import Analysis, Passage, Trees, is_tree


def review(
    examples: Examples[Passage, Trees], predictions: Mapping[str, Trees], rows: Rows
) -> Iterator[Mistake]:
    """Give the sentence twice, with the gold and the predicted analysis on each word where they differ."""
    for passage in examples.inputs:
        wanted, given, arcs, tags = [], [], 0, 0
        for forms, gold, predicted in zip(
            passage.words, examples.gold[passage.id], predictions[passage.id], strict=True
        ):
            for form, ours, theirs in zip(forms, gold, predicted, strict=True):
                arc = ours.head is not None and (ours.head, ours.deprel) != (theirs.head, theirs.deprel)
                tag = ours.upos not in (EMPTY, theirs.upos) or same_morphology(form, ours, theirs) is False
                arcs, tags, is_wrong = arcs + arc, tags + tag, arc or tag
                wanted += [
                    Piece(form, "missed", _note(ours, theirs, forms, arc, tag)) if is_wrong else Piece(form),
                    Piece(" "),
                ]
                given += [
                    Piece(form, "spurious", _note(theirs, ours, forms, arc, tag))
                    if is_wrong
                    else Piece(form),
                    Piece(" "),
                ]
        if arcs or tags:
            summary = f"wrong arcs: {arcs}, wrong tags: {tags}"
            if arcs and not all(is_tree([word.head for word in tree]) for tree in predictions[passage.id]):
                summary += ", not a tree"
            yield Mistake(
                passage.id, arcs + tags, summary, [Line("gold", wanted[:-1]), Line("predicted", given[:-1])]
            )


def _note(word: Analysis, other: Analysis, forms: Sequence[str], arc: bool, tag: bool) -> str:
    parts = []
    if tag:
        parts += [word.upos, *(f"{k}={v}" for k, v in word.features.items() if other.features.get(k) != v)]
    if arc:
        parts += [f"{word.deprel} of {forms[word.head - 1]}" if word.head else word.deprel]
    return " ".join(parts)
