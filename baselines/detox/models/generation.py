"""Seq2seq decoding in batches of similar length, with a separate length limit for each sequence."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from baselines.engine import feeding
from baselines.engine.batching import by_length
from baselines.engine.runtime import Runtime

ID_KEYS = ("bos_token_id", "forced_bos_token_id", "decoder_start_token_id")


def keep_only_ids(model: Any, tokenizer: Any, ends: Sequence[int]) -> None:
    """Reset the checkpoint's generation settings, such as sampling or a summariser's minimum length."""
    ids = {key: getattr(model.generation_config, key, None) for key in ID_KEYS}
    pad = ends[0] if tokenizer.pad_token_id is None else tokenizer.pad_token_id
    model.generation_config = transformers.GenerationConfig(**ids, eos_token_id=list(ends), pad_token_id=pad)


def generate(
    model: Any,
    tokenizer: Any,
    inputs: Sequence[list[int]],
    limits: Sequence[int],
    batch_size: int,
    runtime: Runtime,
    repetition_penalty: float = 1,
    **options: Any,
) -> list[list[int]]:
    """Give the new ids of each input, up to its end token. A limit counts that token too."""
    runtime.place(model).eval()
    penalties = [_RepetitionPenalty(repetition_penalty)] if repetition_penalty != 1 else []
    ends = model.generation_config.eos_token_id
    outputs: list[list[int]] = [[] for _ in inputs]
    batches = by_length(list(map(len, inputs)), batch_size)
    for batch in runtime.progress(batches, "predict"):
        tensors = feeding.padded([inputs[n] for n in batch], tokenizer, runtime.device)
        last_places = torch.tensor([limits[n] for n in batch], device=runtime.device)
        rows = model.generate(
            **tensors,
            **options,
            **{feeding.cache_keyword(model): _SharedSourceCache()},
            max_new_tokens=max(limits[n] for n in batch),
            logits_processor=[*penalties, EndAt(last_places, ends[0])],
        )
        for number, ids in zip(batch, rows[:, 1:].tolist(), strict=True):  # without the decoder's start
            outputs[number] = ids[: next((n for n, id in enumerate(ids) if id in ends), None)]
    return outputs


def is_cut(output: Sequence[int], limit: int) -> bool:
    """Tell whether `generate` ended an output before the model did."""
    return len(output) + 1 >= limit


class _SharedSourceCache(transformers.EncoderDecoderCache):
    """A sentence's beams all attend to one source, so the cross-attention cache needs no reordering."""

    def __init__(self) -> None:
        super().__init__(transformers.DynamicCache(), transformers.DynamicCache())

    def reorder_cache(self, beam_idx: Any) -> None:
        self.self_attention_cache.reorder_cache(beam_idx)


class _RepetitionPenalty(transformers.LogitsProcessor):
    """It works in place, where transformers' own copies every token's score at each step."""

    def __init__(self, penalty: float) -> None:
        self._penalty = penalty

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        seen = scores.gather(1, input_ids)
        lowered = torch.where(seen < 0, seen * self._penalty, seen / self._penalty)
        return scores.scatter_(1, input_ids, lowered)


class EndAt(transformers.LogitsProcessor):
    """`generate` has one limit for a batch, which would let a sentence's neighbours decide its output."""

    def __init__(self, places: torch.Tensor, end: int) -> None:
        self._places, self._end = places, end

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        beams = len(scores) // len(self._places)
        due = (self._places <= input_ids.shape[1]).repeat_interleave(beams)  # (sequences * beams)
        only_end = torch.full_like(scores[0], -torch.inf)
        only_end[self._end] = 0
        scores[due] = only_end
        return scores
