"""Clusters of the nouns that a masked language model would put beside the target word."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from sklearn.feature_extraction.text import TfidfVectorizer

from baselines.core.errors import UserError, require_number, unknown
from baselines.core.reading import read_text
from baselines.core.settings import BatchSize, Count, CountOrZero, Model, Pretrained, Role, Share
from baselines.core.writing import write_json
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Context, Passage
from baselines.wsi.models.clustered import Clustered, Word
from baselines.wsi.models.clustering import Labels, Matrix, partly_centred, similarities, smoothed
from baselines.wsi.models.encoding.continuation import Continuation
from baselines.wsi.models.encoding.encoder import Encoder
from baselines.wsi.models.encoding.masked import MaskedModel
from baselines.wsi.models.encoding.nouns import Nouns, common_nouns
from baselines.wsi.models.separation import geometric_mean, spread, widest_gap

DECODINGS = ("word-list", "continued")
# The views of `blend`, with the share of the word's mean vector that each subtracts.
CENTRING = {"half-centred": 0.5, "partly-centred": 0.75, "centred": 1.0}
CONTEXT_WEIGHT = 0.5  # in a blend, where the substitutes, the masks and the target each have 1


class Substitutes(Clustered):
    """`configs/baseline/wsi/substitutes.yaml` says what each setting does."""

    def __init__(
        self,
        *,
        model: Model,
        revision: str | None,
        context: CountOrZero,
        conjunction: str,
        vocabulary: Annotated[Count, Role.FIXED],
        top: Count,
        encoder: Annotated[str | None, Pretrained("encoder_revision")],
        encoder_revision: str | None,
        encoder_context: CountOrZero,
        predict_batch_size: BatchSize,
        decoding: Annotated[str, Role.FIXED] = "word-list",
        beam: Count = 150,
        min_share: Share = 0,
        max_share: Share = 1,
        blend: Annotated[bool, Role.FIXED] = False,
        neighbours: CountOrZero = 0,
        **clustering: Any,
    ) -> None:
        if decoding not in DECODINGS:
            raise unknown("baseline.decoding", decoding, DECODINGS)
        require_number("baseline.min_share", min_share, 0, max_share)
        self._is_continued, self._beam, self._shares = decoding == "continued", beam, (min_share, max_share)
        plain = ("substitutes", "joined") if encoder else ("substitutes",)
        self._lacks_view = not encoder and clustering["view"] == "joined"
        clustering["view"] = clustering["view"] or ("partly-centred" if blend else "joined")
        if not encoder and clustering["view"] == "joined":
            clustering["view"] = "substitutes"  # there is no encoder vector to join with
        if clustering["view"] in CENTRING and not blend:
            raise UserError(f"baseline.view={clustering['view']} needs baseline.blend=true.")
        # A blend tunes among its own views, unless the user names another.
        self.views = (*CENTRING, *(view for view in plain if view == clustering["view"])) if blend else plain
        self._blends, self._neighbours = blend, neighbours
        super().__init__(**clustering)
        self._model, self._revision, self._context = model, revision, context
        self._conjunction, self._vocabulary, self._top = conjunction, vocabulary, top
        self._encoder_name, self._encoder_revision = encoder, encoder_revision
        self._encoder_context, self._batch_size = encoder_context, predict_batch_size

    def unused_settings(self) -> dict[str, str]:
        unused, view = super().unused_settings(), self._default.view
        if self._is_continued:
            unused["baseline.vocabulary"] = "baseline.decoding=continued needs no word list"
        else:
            unused["baseline.beam"] = "only baseline.decoding=continued has a beam"
        if not self._blends:
            unused["baseline.neighbours"] = "only the views of baseline.blend=true use it"
        elif view not in CENTRING and not self.learns_from_gold:
            unused["baseline.neighbours"] = f"baseline.view={view} is not one of the blend's"
        if not self._encoder_name:
            keys = [
                "baseline.encoder_revision",
                "baseline.encoder_context",
                *["baseline.view"] * self._lacks_view,
            ]
            unused |= dict.fromkeys(keys, "baseline.encoder=null leaves the encoder out")
        elif view == "substitutes" and not self.learns_from_gold:
            unused["baseline.encoder_context"] = "baseline.view=substitutes does not use the encoder"
        return unused

    @cached_property
    def _masked(self) -> MaskedModel:
        return MaskedModel.pinned(
            self.revisions, self._model, self._revision, self._context, self._batch_size
        )

    @cached_property
    def _encoder(self) -> Encoder | None:
        name, revision, context = self._encoder_name, self._encoder_revision, self._encoder_context
        return Encoder.pinned(self.revisions, name, revision, context, self._batch_size) if name else None

    @cached_property
    def _nouns(self) -> Nouns:
        return Nouns(self._masked, common_nouns(self._vocabulary))

    @cached_property
    def _continuation(self) -> Continuation:
        return Continuation(self._masked, self._conjunction, self._beam)

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        for model in filter(None, (self._masked, self._encoder)):
            model.require_words(words)

    def compare(self, word: Word, runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        substitutes = self._substitutes(word, runtime)
        yield from self._plain(substitutes, word.passages, runtime)
        if self._blends:
            states = self._mask_states(word, runtime).reshape(len(word.passages), -1)
            yield from self._blended(substitutes, states, word.passages, runtime)

    def separation(self, word: Word, similarity: Matrix, labels: Labels, runtime: Runtime) -> float:
        """The masked model decides, since the encoder's vectors also part the topics of one sense.

        Another model's states may vary far less, so a split that is very clear on any scale stands too.
        """
        states = self._mask_states(word, runtime).reshape(len(word.passages), -1)
        variety = word.once("spread", lambda: spread(similarities(states)))
        own = geometric_mean(widest_gap(self._substitutes(word, runtime), labels), variety)
        return max(own, super().separation(word, similarity, labels, runtime) / 2)

    def _mask_states(self, word: Word, runtime: Runtime) -> Matrix:
        return word.once("masks", lambda: self._masked.mask_states(word.passages, self._conjunction, runtime))

    def _substitutes(self, word: Word, runtime: Runtime) -> Matrix:
        """Give the cosines of the passages' bags of substitutes, weighted by TF-IDF."""

        def compute() -> Matrix:
            if self._is_continued:
                bags = self._continuation.likeliest(word.passages, self._top, runtime)
            else:
                bags = self._nouns.likeliest(self._mask_states(word, runtime), self._top)
            bags = without_extremes(bags, *self._shares)
            return similarities(TfidfVectorizer(analyzer=list).fit_transform(bags))

        return word.once("substitutes", compute)

    def _plain(
        self, substitutes: Matrix, passages: Sequence[Passage], runtime: Runtime
    ) -> Iterator[tuple[str, Matrix]]:
        if "substitutes" in self.views:
            yield "substitutes", substitutes
        if self._encoder and "joined" in self.views:
            target = similarities(self._encoder.vectors(passages, runtime)["target"], centred=True)
            yield "joined", (substitutes + target) / 2

    def _blended(
        self, substitutes: Matrix, states: Matrix, passages: Sequence[Passage], runtime: Runtime
    ) -> Iterator[tuple[str, Matrix]]:
        parts = [(1.0, states)]
        if self._encoder:
            vectors = self._encoder.vectors(passages, runtime)
            parts += [(1.0, vectors["target"]), (CONTEXT_WEIGHT, vectors["context"])]
        for view, share in CENTRING.items():
            total = substitutes + sum(weight * partly_centred(part, share) for weight, part in parts)
            yield view, smoothed(total / (1 + sum(weight for weight, _ in parts)), self._neighbours)

    def save(self, folder: Path) -> None:
        super().save(folder)
        if not self._is_continued:
            write_json(folder / "nouns.json", self._nouns.lemmas)
        self._masked.save(folder / "masked")
        if self._encoder:
            self._encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._masked = MaskedModel(folder / "masked", None, self._context, self._batch_size)
        if not self._is_continued:
            self._nouns = Nouns(self._masked, json.loads(read_text(folder / "nouns.json")))
        if self._encoder_name:
            self._encoder = Encoder(folder / "encoder", None, self._encoder_context, self._batch_size)


def without_extremes(bags: list[list[str]], low: float, high: float) -> list[list[str]]:
    """Keep the substitutes whose share of the contexts is in this range, or all if that would leave none."""
    counts = Counter(word for bag in bags for word in set(bag))
    kept = [[word for word in bag if low <= counts[word] / len(bags) <= high] for bag in bags]
    return kept if any(kept) else bags
