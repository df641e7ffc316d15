"""The trivial parser, whose answers show the form of a submission."""

from collections.abc import Sequence

from baselines.core.interfaces import Stateless
from baselines.parsing.records import ROOT, Analysis, Passage, Tree, Trees


class Chain(Stateless[Passage, Trees]):
    """Each word is a noun or punctuation, and depends on the word before it."""

    def predict(self, inputs: Sequence[Passage], runtime: object) -> dict[str, Trees]:
        return {passage.id: tuple(map(_chain, passage.words)) for passage in inputs}


def _chain(forms: Sequence[str]) -> Tree:
    labels = [("NOUN", "nmod") if any(map(str.isalnum, form)) else ("PUNCT", "punct") for form in forms]
    return tuple(
        Analysis(upos, head=n, deprel=deprel if n else ROOT) for n, (upos, deprel) in enumerate(labels)
    )
