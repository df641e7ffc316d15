"""A pretrained encoder-decoder that learns to write the rewrite."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import torch
from transformers import AutoModelForSeq2SeqLM

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Learner
from baselines.core.settings import BatchSize, Count, Model, Range
from baselines.detox.comments import Comment, Comments, Rewrite, one_line, pairs
from baselines.detox.models.generation import generate, is_cut, keep_only_ids
from baselines.detox.models.long_pairs import split_pair
from baselines.detox.models.pieces import rewrite_in_pieces
from baselines.detox.models.unknown_pieces import Encoded, Unknown, restored
from baselines.engine import feeding
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import pretrained
from baselines.engine.neural import IGNORED, Neural
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings

LONGEST_REFERENCE = 512  # tokens; attention's memory is quadratic in them
WORD_START = "▁"  # sentencepiece writes it alone before an unknown piece
ADVICE = (
    "Name another seq2seq model with baseline.model=, such as google/mt5-base or, for English, "
    "google-t5/t5-small. baseline=edit_tagger needs only an encoder."
)
FINISHED_ADVICE = (
    "Name a copy of it, or another trained detoxifier, with baseline.model=. baseline=delete needs no model. "
    "Or name baseline=prompted_lm with a model that you can load, or train experiment=detox-best."
)


class T5(Baseline[Comment, Rewrite], Neural):
    """`configs/baseline/detox/t5.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        beams: Count = 3,
        repetition_penalty: Annotated[float, Range(1)] = 3.0,
        max_tokens: Annotated[int, Range(8)] = 512,
        predict_batch_size: BatchSize = 32,
    ) -> None:
        super().__init__()
        self._name, self._revision = model, revision
        self._decoding = {"num_beams": beams, "repetition_penalty": repetition_penalty}
        self._max_tokens, self._predict_batch_size = max_tokens, predict_batch_size
        self._model: Any = None

    def prepare(self, train: Comments) -> None:
        with pretrained.advising(ADVICE):
            if self._model is None:
                self._open(self._name, self._revision)
                self.revisions[self._name] = pretrained.resolved_revision(self._name, self._revision)
        feeding.require_known_words(self._tokenizer, " ".join(c.text for c in train.inputs[:100]).split())
        self._build_network(self._model)

    def load_finished(self) -> bool:
        """Any seq2seq model has its head. Only the user knows whether it was fine-tuned."""
        with pretrained.advising(FINISHED_ADVICE):
            self._open(self._name, self._revision, pretrained.load_whole_model)
        self.revisions[self._name] = pretrained.resolved_revision(self._name, self._revision)
        self._load_network(self._model, None)
        return True

    def learner(self, train: Comments, runtime: Runtime, settings: TrainerSettings) -> Learner:
        sides = zip(*self._pairs(train), strict=True)
        sources, targets = ([encoded.ids for encoded in self._encode(side)] for side in sides)

        def summed_loss(module: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            inputs = feeding.inputs_for(
                self._model, [sources[n] for n in batch], self._tokenizer, runtime.device
            )
            wanted = feeding.padded([targets[n] for n in batch], self._tokenizer, runtime.device)
            labels = wanted["input_ids"].masked_fill(wanted["attention_mask"] == 0, IGNORED)
            return self.loss(module(**inputs, labels=labels, use_cache=False), labels)

        lengths = [len(source) + len(target) for source, target in zip(sources, targets, strict=True)]
        return GradientLearner(self.module, summed_loss, lengths, list(map(len, targets)), runtime, settings)

    def loss(self, outputs: Any, targets: torch.Tensor) -> torch.Tensor:
        """Sum over the targets, which are (texts, tokens) with -100 as padding.

        `outputs` has `logits`, and the architecture's own mean `loss`.
        """
        mean: torch.Tensor = outputs.loss
        return mean * (targets != IGNORED).sum()

    def _pairs(self, train: Comments) -> Iterator[tuple[str, str]]:
        """Cut a long pair as prediction cuts a comment. Cutting off its end would teach dropping text."""
        for text, reference in pairs(train):
            for piece, rewrite in split_pair(text, reference, self._fits):
                if self._length(rewrite) > max(LONGEST_REFERENCE, 2 * self._max_tokens):
                    raise UserError(
                        f"The reference of {piece[:40]!r} has {self._length(rewrite)} tokens, far more than "
                        "its comment. Check that row, or raise baseline.max_tokens."
                    )
                yield piece, rewrite

    def predict(self, inputs: Sequence[Comment], runtime: Runtime) -> dict[str, Rewrite]:
        return rewrite_in_pieces(inputs, self._fits, partial(self._write, runtime))

    def _fits(self, text: str) -> bool:
        return self._length(text) <= self._max_tokens

    def _length(self, text: str) -> int:
        return len(self._tokenizer.encode(text, verbose=False))

    def _write(self, runtime: Runtime, texts: list[str]) -> list[str | None]:
        """Decode in fp32 outside fast mode: bf16's rounding lets a sentence's batch change its output."""
        sources = self._encode(texts)
        ids, size = [source.ids for source in sources], self._predict_batch_size
        limits = [output_limit(len(source)) for source in ids]
        with runtime.autocast() if runtime.is_fast else nullcontext():
            outputs = generate(self.module, self._tokenizer, ids, limits, size, runtime, **self._decoding)
        unknown, space = self._tokenizer.unk_token_id, self._tokenizer.get_vocab().get(WORD_START)
        return [
            None if is_cut(output, limit) else self._decode(*restored(source, output, unknown, space))
            for source, output, limit in zip(sources, outputs, limits, strict=True)
        ]

    def _encode(self, texts: Sequence[str]) -> list[Encoded]:
        """A special id within a text counts as an unknown piece, since a user may type </s>."""
        tokenizer, special = self._tokenizer, set(self._tokenizer.all_special_ids)
        opening, closing = feeding.special_ids(tokenizer)
        batch = tokenizer(list(texts), add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        encoded = []
        for text, ids, offsets in zip(texts, batch.input_ids, batch.offset_mapping, strict=True):
            known = [tokenizer.unk_token_id if id in special else id for id in ids]
            unknown = {
                len(opening) + n: Unknown.at(text, *offsets[n]) for n, id in enumerate(ids) if id in special
            }
            encoded.append(Encoded([*opening, *known, *closing], unknown))
        return encoded

    def _decode(self, ids: list[int], unknown: list[str]) -> str:
        """The model copies an unknown id as it would a word: put the source's pieces back, in order."""
        tokenizer = self._tokenizer
        dropped = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        text = tokenizer.decode([id for id in ids if id not in dropped], clean_up_tokenization_spaces=False)
        first, *rest = text.split(tokenizer.unk_token)
        pieces = iter(unknown)
        return one_line(first + "".join(next(pieces, "") + part for part in rest))

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self._model, self._tokenizer)
        self._save_network(folder)

    def load(self, folder: Path) -> None:
        self._open(folder, None)
        self._load_network(self._model, folder)

    def _open(
        self, name: str | Path, revision: str | None, load: Callable[..., Any] = pretrained.load_model
    ) -> None:
        self._tokenizer = pretrained.load_tokenizer(name, revision)
        self._model = load(AutoModelForSeq2SeqLM, name, revision)
        keep_only_ids(self._model, self._tokenizer, [self._tokenizer.eos_token_id])


def output_limit(source_tokens: int) -> int:
    return int(1.2 * source_tokens + 10)
