"""Natasha's slovnet. It chooses each word's head alone, so only `repair` makes every parse a tree."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from baselines.core.errors import UserError
from baselines.corpora.natasha import NEWS_VECTORS, NatashaModel
from baselines.parsing.models.biaffine.decoding import best_heads
from baselines.parsing.records import ROOT, Analysis, Passage, Tree, Trees, by_passage, feats_text

FILES = {
    "navec.tar": NEWS_VECTORS,
    "morph.tar": "data/model/slovnet_morph_news_v1.tar",
    "syntax.tar": "data/model/slovnet_syntax_news_v1.tar",
}
MAX_WORDS = 1000  # in a sentence; its memory grows with the square of this


class Slovnet(NatashaModel[Passage, Trees]):
    files = FILES

    def __init__(self, repair: bool = False) -> None:
        super().__init__()
        self._repair = repair
        self._tagger: Any
        self._parser: Any

    def predict(self, inputs: Sequence[Passage], runtime: object) -> dict[str, Trees]:
        for passage in inputs:
            if (size := max(map(len, passage.words), default=0)) > MAX_WORDS:
                raise UserError(
                    f"The input {passage.id} has a sentence of {size:,} words, and slovnet takes at most "
                    f"{MAX_WORDS:,}. Split it, or use baseline=biaffine."
                )
        # slovnet would take a word that is spelt like its padding for padding, and drop it.
        sentences = [
            ["<unk>" if w.lower() == "<pad>" else w for w in words]
            for passage in inputs
            for words in passage.words
        ]
        if self._repair:
            return by_passage(inputs, map(self._best_tree, sentences))
        markups = zip(self._tagger.map(sentences), self._parser.map(sentences), strict=True)
        return by_passage(inputs, (tuple(map(_analysis, tags.tokens, arcs.tokens)) for tags, arcs in markups))

    def _best_tree(self, words: list[str]) -> Tree:
        """Find the best tree by slovnet's own scores of arcs, and have it label those arcs."""
        infer = self._parser.infer
        model, [batch], names = infer.model, infer.encoder([words]), infer.decoder.rels_vocab.items
        states = model.encoder(model.emb(batch.word_id, batch.shape_id), batch.pad_mask)
        heads = best_heads(model.head(states)[0].astype(np.float64))
        scores = model.rel(states, np.array([heads]))[0]  # (words, relations)
        scores[:, [names.index(ROOT), names.index("<pad>")]] = -np.inf
        return tuple(
            Analysis(tag.pos, feats_text(tag.feats), head, names[relation] if head else ROOT)
            for tag, head, relation in zip(self._tagger(words).tokens, heads, scores.argmax(1), strict=True)
        )

    def open(self, paths: Mapping[str, Path]) -> None:
        from navec import Navec
        from slovnet import Morph, Syntax

        vectors = Navec.load(paths["navec.tar"])
        self._tagger = Morph.load(paths["morph.tar"]).navec(vectors)
        self._parser = Syntax.load(paths["syntax.tar"]).navec(vectors)


def _analysis(tag: Any, arc: Any) -> Analysis:
    return Analysis(tag.pos, feats_text(tag.feats), int(arc.head_id), arc.rel)
