"""Fine-tuning the dense index's encoder, so that a mention is nearer to its entry's name than to others.

Its cosines are too good on the mentions that it learned from, and the scorer would trust them too much.
So it learns from half of the documents, and the scorer sees its cosines only in the other half.
"""

import logging
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor

from baselines.core.errors import UserError
from baselines.engine.batching import by_length, chunks
from baselines.engine.gradient import GradientLearner
from baselines.engine.models.layers import transformer_in
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.linking.models.index.alias_counts import TrainingMention
from baselines.linking.models.index.dense import DenseIndex
from baselines.linking.models.index.names import Names
from baselines.linking.models.ranker.features import CandidateSet, Matcher
from baselines.linking.records import Document

HARD_NEGATIVES = 10  # of a mention; each epoch draws one of them
TEXTS_AT_ONCE = 32  # of like length, so that little is padding
IGNORED = (  # the trainer's settings that apply only to the cross-encoder
    *("epochs", "max_steps", "micro_batch_size", "lora_rank", "lora_alpha", "compile"),
    *("eval_every_steps", "patience", "checkpoint_every_steps"),
)

log = logging.getLogger(__name__)


class Triplet(NamedTuple):
    mention: str
    name: str
    negative: str  # empty if no other name resembles the mention


def is_held_out(fingerprint: str) -> bool:
    """The seed has no part in this, so a document stays held out when a run is fine-tuned."""
    return int(fingerprint, 16) % 2 == 0


def training_sets(matcher: Matcher, documents: Sequence[Document]) -> Iterator[CandidateSet]:
    """Retrieve with the encoder only in the documents that it did not learn from."""
    lexical = replace(matcher, retriever=replace(matcher.retriever, dense=None))
    yield from lexical.candidate_sets([d for d in documents if not is_held_out(d.fingerprint)], training=True)
    yield from matcher.candidate_sets([d for d in documents if is_held_out(d.fingerprint)], training=True)


def fine_tune(
    index: DenseIndex,
    names: Names,
    mentions: Collection[TrainingMention],
    runtime: Runtime,
    settings: TrainerSettings,
    seed: int,
) -> None:
    if not (pairs := _pairs(names, mentions)):
        raise UserError(
            "The bi-encoder has nothing to learn: in its half of the documents, no mention differs from its "
            "entry's name. Add documents, or give baseline.encoder_epochs=0."
        )
    if not any(is_held_out(seen.source) for seen in mentions):
        raise UserError(
            "No document is left for the scorer to learn the bi-encoder's cosines from. "
            "Add documents, or give baseline.encoder_epochs=0."
        )
    log.info("The bi-encoder trains on %d pairs of a mention and a name.", len(pairs))
    random, batches = Random(seed), list[list[Triplet]]()
    for _ in range(settings.epochs):
        drawn = [Triplet(key, name, random.choice(near or [""])) for key, name, near in pairs]
        order = random.sample(range(len(drawn)), len(drawn))
        batches += ([drawn[n] for n in batch] for batch in chunks(order, settings.batch_size))

    transformer_in(index.encoder, "baseline.encoder_epochs").get_input_embeddings().requires_grad_(False)

    def summed_loss(module: torch.nn.Module, items: Sequence[int]) -> Tensor:
        # The loss takes every other name in the batch to be wrong, so a name may occur only once.
        right = {triplet.name: triplet.mention for triplet in batches[items[0]]}
        wrong = dict.fromkeys(t.negative for t in batches[items[0]] if t.negative and t.negative not in right)
        vectors = _embed(module, [*right.values(), *right, *wrong], runtime.device)
        return index.loss(vectors[: len(right)], vectors[len(right) :])

    # A whole batch is one item, since micro-batches or processes would part a mention from its negatives.
    plain = replace(settings, lora_rank=None, lora_alpha=None, compile=False)
    learner = GradientLearner(
        index.module, summed_loss, [1] * len(batches), [1] * len(batches), runtime, plain
    )
    losses = []  # a step that overflows in fp16 is skipped, so the last loss would not show it
    for step in runtime.progress(range(1, len(batches) + 1), "bi-encoder"):
        runtime.reseed(seed, step)
        try:
            losses.append(learner.step([step - 1], settings.rate_at(step, len(batches)))["loss"])
        except UserError:  # its advice, micro-batches and LoRA, does not apply here
            raise UserError(
                f"{runtime.device} has no room to train the bi-encoder. "
                "Lower trainer.batch_size, or choose a smaller baseline.encoder."
            ) from None
    if not all(map(math.isfinite, losses)):
        raise UserError("The bi-encoder diverged. Try a lower trainer.learning_rate, or precision=fp32.")


def _pairs(names: Names, mentions: Iterable[TrainingMention]) -> list[tuple[str, str, list[str]]]:
    """Give each distinct mention with its entry's name, and the wrong names that retrieval puts first."""
    entries: defaultdict[str, dict[int, None]] = defaultdict(dict)
    for seen in mentions:
        if seen.entity in names.numbers and not is_held_out(seen.source):
            entries[seen.key][names.numbers[seen.entity]] = None
    pairs, found = [], names.ngrams.search(list(entries), HARD_NEGATIVES)
    for (key, own), hits in zip(entries.items(), found, strict=True):
        near = [names.keys[row] for row, _ in hits if own.keys().isdisjoint(names.owners[names.keys[row]])]
        pairs += [(key, name, near) for number in own for name in names.entry_keys[number][:1] if name != key]
    return pairs


def _embed(encoder: Any, texts: Sequence[str], device: torch.device) -> Tensor:
    prompt = encoder.prompts.get(encoder.default_prompt_name)  # as `encode` adds it
    vectors: dict[int, Tensor] = {}
    for part in by_length([len(text) for text in texts], TEXTS_AT_ONCE):
        inputs = encoder.preprocess([texts[index] for index in part], prompt)
        inputs = {name: send(x, device) if isinstance(x, Tensor) else x for name, x in inputs.items()}
        vectors |= zip(part, encoder(inputs)["sentence_embedding"].float(), strict=True)
    return torch.stack([vectors[index] for index in range(len(texts))])
