"""The published decoding of substitutes: each likely first subword is continued by further passes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np
import torch
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.corpora.morphology import lemma
from baselines.corpora.text import normalize
from baselines.engine.batching import chunks
from baselines.engine.runtime import Runtime, send
from baselines.wsi.contexts import Passage
from baselines.wsi.models.encoding.encoder import Subwords
from baselines.wsi.models.encoding.masked import LENGTHS, MaskedModel, patterns

NO_SUBWORD = -1
ROWS_AT_ONCE = 128  # of logits over the whole vocabulary


class Continuation:
    """For each pattern and length, the `beam` likeliest first subwords are each completed greedily."""

    def __init__(self, masked: MaskedModel, conjunction: str, beam: int) -> None:
        self._masked, self._joint, self._beam = masked, masked.joint(conjunction), beam

    def likeliest(self, passages: Sequence[Passage], top: int, runtime: Runtime) -> list[list[str]]:
        """Give the lemmas of each passage's `top` substitutes, by both patterns' joint probability."""
        masked, cuts = self._masked, [self._masked.cut(passage) for passage in passages]
        settings = ["continued", self._joint, self._beam, masked.tokenizer.mask_token_id]
        found = masked.cache.arrays(
            settings, cuts, lambda some: np.stack([self.decode(cut, runtime) for cut in some]), runtime, 1
        )
        return [self._combined(both, top) for both in found]

    def decode(self, cut: Subwords, runtime: Runtime) -> NDArray[np.float32]:
        """Give (patterns, substitutes, 4): each one's log-probability, and then its subwords."""
        found = []
        for (before, after), length in product(patterns(cut, self._joint), LENGTHS):
            beams: list[tuple[float, list[int]]] = [(0.0, [])]
            for place in range(length):
                masks = [self._masked.tokenizer.mask_token_id] * (length - place)
                sequences = [before + subwords + masks + after for _, subwords in beams]
                options = self._options(sequences, len(before) + place, runtime, is_first=place == 0)
                beams = [
                    (total + score, [*subwords, subword])
                    for (total, subwords), own in zip(beams, options, strict=True)
                    for score, subword in own
                ]
            found += [
                [total, *subwords, *[NO_SUBWORD] * (max(LENGTHS) - length)] for total, subwords in beams
            ]
        return np.array(found, np.float32).reshape(2, -1, 1 + max(LENGTHS))

    @cached_property
    def _subwords(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Give the ids of the subwords of letters that begin a word, and of those that continue one."""
        tokenizer, lead = self._masked.tokenizer, len(self._masked.tokenizer.decode(self._joint))
        ids = sorted(set(range(len(tokenizer))) - set(tokenizer.all_special_ids))
        texts = [text[lead:] for text in tokenizer.batch_decode([[*self._joint, id] for id in ids])]
        begin = [id for id, text in zip(ids, texts, strict=True) if text[:1] == " " and text[1:].isalpha()]
        go_on = [id for id, text in zip(ids, texts, strict=True) if text.isalpha()]
        if not (begin and go_on):
            raise UserError(
                "baseline.decoding=continued needs a baseline.model that splits words into subwords."
            )
        return torch.tensor(begin), torch.tensor(go_on)

    @torch.no_grad()
    def _options(
        self, sequences: Sequence[list[int]], place: int, runtime: Runtime, *, is_first: bool
    ) -> Iterator[list[tuple[float, int]]]:
        """Yield, for each sequence, the likeliest subwords at a mask, with their log-probabilities."""
        allowed = send(self._subwords[0 if is_first else 1], runtime.device)
        states = {index: row[place] for index, row in self._masked.run(sequences, runtime)}
        for rows in chunks(range(len(sequences)), ROWS_AT_ONCE):
            batch = send(torch.stack([states[row] for row in rows]), runtime.device)
            scores = self._masked.model.get_output_embeddings()(batch).log_softmax(-1)[:, allowed]
            best, places = scores.topk(min(self._beam, len(allowed)) if is_first else 1)
            for own in zip(best.tolist(), allowed[places].tolist(), strict=True):
                yield list(zip(*own, strict=True))

    def _combined(self, both: NDArray[np.float32], top: int) -> list[str]:
        """A word that one pattern did not propose gets the lowest probability that the pattern gave."""
        by_pattern = []
        for rows in both:
            spelled = [[int(id) for id in row[1:] if id != NO_SUBWORD] for row in rows]
            scores: dict[str, float] = {}
            for text, score in zip(self._masked.tokenizer.batch_decode(spelled), rows[:, 0], strict=True):
                word = normalize(text.strip())
                scores[word] = np.logaddexp(scores.get(word, -np.inf), score)
            by_pattern.append((scores, min(scores.values())))
        words = sorted({word for scores, _ in by_pattern for word in scores})
        words.sort(key=lambda word: -sum(scores.get(word, lowest) for scores, lowest in by_pattern))
        return [lemma(word) for word in words[:top]]
