"""Running a pretrained encoder on the subwords around a target."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from baselines.core.errors import UserError
from baselines.engine import feeding
from baselines.engine.batching import by_length
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Passage
from baselines.wsi.models.encoding.cache import OutputCache

MAX_TARGET_SUBWORDS = 16
SPARE_SUBWORDS = 16  # for special tokens, masks and a conjunction
PLAIN = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}


class Subwords(NamedTuple):
    left: list[int]
    target: list[int]
    right: list[int]

    @property
    def ids(self) -> list[int]:
        return self.left + self.target + self.right

    @property
    def place(self) -> slice:
        return slice(len(self.left), len(self.left) + len(self.target))


class Encoder:
    auto_class: Any = AutoModel

    def __init__(self, name: str | Path, revision: str | None, context: int, batch_size: int) -> None:
        self.tokenizer = pretrained.load_tokenizer(name, revision)
        self.model = pretrained.load_whole_model(self.auto_class, name, revision).eval()
        if self.model.config.is_encoder_decoder:
            raise UserError(f"{name} has a decoder. Choose an encoder, such as sentence-transformers/LaBSE.")
        self.module, self._context, self._batch_size = self.model, context, batch_size
        self.cache = OutputCache(self.model)
        self._opening, self._closing = feeding.special_ids(self.tokenizer)
        most = (feeding.max_length(self.model, self.tokenizer) - MAX_TARGET_SUBWORDS - SPARE_SUBWORDS) // 2
        if context > most:
            raise UserError(f"baseline.context is {context} subwords, but {name} has room for {most}.")

    @classmethod
    def pinned(
        cls, revisions: dict[str, Any], name: str, revision: str | None, context: int, batch_size: int
    ) -> Self:
        """Load a pretrained model, and note in `revisions` which commit it is."""
        encoder = cls(name, revision, context, batch_size)
        revisions[name] = pretrained.resolved_revision(name, revision)
        return encoder

    def use(self, module: torch.nn.Module) -> None:
        """Run a changed network in the model's place. The cache would know it for the model."""
        self.module = module
        self.cache.is_on &= module is self.model

    def require_words(self, words: Sequence[str]) -> None:
        if words:
            feeding.require_known_words(self.tokenizer, words)

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self.model, self.tokenizer)

    def whole(self, text: str, most: int) -> Subwords:
        """Make the first subwords of a text the target."""
        ids = self.tokenizer(text, **PLAIN).input_ids[:most] or [self.tokenizer.unk_token_id or 0]
        return Subwords(self._opening, ids, self._closing)

    def cut(self, passage: Passage, context: int | None = None) -> Subwords:
        """Keep the target, and `context` subwords on each side of it."""
        context = context or self._context
        start, stop = len(passage.left), len(passage.left + passage.target)
        encoded = self.tokenizer("".join(passage), return_offsets_mapping=True, **PLAIN)
        ids = encoded.input_ids
        first = sum(end <= start for _, end in encoded.offset_mapping)
        after = sum(begin < stop for begin, _ in encoded.offset_mapping)
        target = ids[first:after][:MAX_TARGET_SUBWORDS] or [self.tokenizer.unk_token_id or 0]
        left = [*self._opening, *ids[max(first - context, 0) : first]]
        return Subwords(left, target, [*ids[after : after + context], *self._closing])

    def run(self, sequences: Sequence[list[int]], runtime: Runtime) -> Iterator[tuple[int, torch.Tensor]]:
        """Yield each sequence's index with its `states`, in no particular order."""
        runtime.place(self.module).eval()
        for batch in by_length([len(ids) for ids in sequences], self._batch_size):
            ids = [sequences[index] for index in batch]
            inputs = feeding.inputs_for(self.model, ids, self.tokenizer, runtime.device)
            with torch.no_grad(), runtime.autocast():
                states = self.states(inputs).float().cpu()
            yield from (
                (index, row[: len(sequences[index])]) for index, row in zip(batch, states, strict=True)
            )

    def states(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        states: torch.Tensor = self.module(**inputs).last_hidden_state  # (sequences, subwords, size)
        return states

    def vectors(self, passages: Sequence[Passage], runtime: Runtime) -> dict[str, NDArray[np.float32]]:
        """Give the mean state of each passage's target, and of all its subwords."""
        means = self.means([self.cut(passage) for passage in passages], runtime)
        return {"target": means[:, 0], "context": means[:, 1]}

    def means(self, cuts: Sequence[Subwords], runtime: Runtime) -> NDArray[np.float32]:
        """Give the same two for subwords: (sequences, 2, size)."""

        def compute(cuts: Sequence[Subwords]) -> NDArray[np.float32]:
            means = np.empty((len(cuts), 2, self.model.config.hidden_size), np.float32)
            for index, states in self.run([cut.ids for cut in cuts], runtime):
                means[index] = states[cuts[index].place].mean(0), states.mean(0)
            return means

        return self.cache.arrays("means", cuts, compute, runtime)
