"""A pretrained encoder-decoder that learns to write the rewrite."""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from difflib import SequenceMatcher
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import torch
from transformers import AutoModelForSeq2SeqLM

from baselines.core.errors import some
from baselines.core.interfaces import Baseline, Learner
from baselines.core.settings import (
    BatchSize,
    Count,
    Model,
    Range,
)
from baselines.detox.comments import Comment, Comments, Rewrite, one_line, pairs
from baselines.detox.models.generation import generate, keep_only_ids
from baselines.engine import feeding, pretrained
from baselines.engine.gradient import GradientLearner
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings

IGNORED = -100  # the label that transformers leaves out of a loss
ADVICE = (
    "Name another seq2seq model with baseline.model=, such as google/mt5-base or, for English, "
    "google-t5/t5-small. baseline=edit_tagger needs only an encoder."
)

log = logging.getLogger(__name__)


class Encoded(NamedTuple):
    ids: list[int]
    unknown: dict[int, str]  # what the unknown id at each place stands for


class T5(Baseline[Comment, Rewrite]):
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

    def load_finished(self) -> bool:
        """Any seq2seq model has its head. Only the user knows whether it was fine-tuned."""
        with pretrained.advising(ADVICE):
            self._open(self._name, self._revision, pretrained.load_whole_model)
        self.revisions[self._name] = pretrained.resolved_revision(self._name, self._revision)
        return True

    def learner(self, train: Comments, runtime: Runtime, settings: TrainerSettings) -> Learner:
        sources, targets = ([e.ids for e in self._encode(side)] for side in zip(*pairs(train), strict=True))

        def summed_loss(module: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            inputs = feeding.inputs_for(module, [sources[n] for n in batch], self._tokenizer, runtime.device)
            wanted = feeding.padded([targets[n] for n in batch], self._tokenizer, runtime.device)
            labels = wanted["input_ids"].masked_fill(wanted["attention_mask"] == 0, IGNORED)
            mean: torch.Tensor = module(**inputs, labels=labels, use_cache=False).loss
            return mean * sum(len(targets[n]) for n in batch)

        lengths = [len(source) + len(target) for source, target in zip(sources, targets, strict=True)]
        return GradientLearner(self._model, summed_loss, lengths, list(map(len, targets)), runtime, settings)

    def predict(self, inputs: Sequence[Comment], runtime: Runtime) -> dict[str, Rewrite]:
        """Decode in fp32 outside fast mode: bf16's rounding lets a sentence's batch change its output."""
        written = [comment for comment in inputs if comment.text.strip()]
        sources = self._encode([comment.text for comment in written])
        ids, size = [source.ids for source in sources], self._predict_batch_size
        limits = [output_limit(len(source)) for source in ids]
        with runtime.autocast() if runtime.is_fast else nullcontext():
            outputs = generate(self._model, self._tokenizer, ids, limits, size, runtime, **self._decoding)
        rewrites: dict[str, Rewrite] = {comment.id: "" for comment in inputs}
        lost = []
        for comment, source, output in zip(written, sources, outputs, strict=True):
            copied = _copied(source, output, output.count(self._tokenizer.unk_token_id))
            rewrites[comment.id] = self._decode(output, [source.unknown[place] for place in copied])
            lost += [piece for place, piece in source.unknown.items() if place not in copied]
        if lost:
            examples = some(dict.fromkeys(lost))
            log.warning("The rewrites dropped %d pieces that the vocabulary lacks: %s.", len(lost), examples)
        return rewrites

    def _encode(self, texts: Sequence[str]) -> list[Encoded]:
        """A special id within a text counts as an unknown piece, since a user may type </s>."""
        if not texts:
            return []
        tokenizer, special = self._tokenizer, set(self._tokenizer.all_special_ids)
        opening, closing = feeding.special_ids(tokenizer)
        room = self._max_tokens - len(opening + closing)
        batch = tokenizer(list(texts), add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        if cut := sum(len(ids) > room for ids in batch.input_ids):
            log.warning("%d texts are cut at baseline.max_tokens=%d.", cut, self._max_tokens)
        encoded = []
        for text, ids, offsets in zip(texts, batch.input_ids, batch.offset_mapping, strict=True):
            known = [tokenizer.unk_token_id if id in special else id for id in ids[:room]]
            unknown = {
                len(opening) + n: text[slice(*offsets[n])] for n, id in enumerate(ids[:room]) if id in special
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

    def load(self, folder: Path) -> None:
        self._open(folder, None)

    def _open(
        self, name: str | Path, revision: str | None, load: Callable[..., Any] = pretrained.load_model
    ) -> None:
        self._tokenizer = pretrained.load_tokenizer(name, revision)
        self._model = load(AutoModelForSeq2SeqLM, name, revision)
        keep_only_ids(self._model, self._tokenizer, [self._tokenizer.eos_token_id])


def output_limit(source_tokens: int) -> int:
    return int(1.2 * source_tokens + 10)


def _copied(source: Encoded, output: list[int], count: int) -> list[int]:
    """Give the places of the `count` unknown pieces that the output kept, judging by their neighbours."""
    blocks = SequenceMatcher(None, source.ids, output, autojunk=False).get_matching_blocks()
    matched = {place for start, _, size in blocks for place in range(start, start + size)}
    return sorted(sorted(source.unknown, key=lambda place: place not in matched)[:count])
