"""Running an encoder on many short sequences with little padding, by packing several into each row."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from baselines.engine import feeding
from baselines.engine.runtime import send
from baselines.wsi.models.encoding.encoder import Subwords

ROW_SUBWORDS = 96  # attention is quadratic in this, and costs little up to here
CAN_BE_PACKED = ("bert", "roberta", "xlm-roberta")  # they take positions and a mask for each subword


def target_vectors(
    model: Any, tokenizer: Any, cuts: Sequence[Subwords], device: torch.device, *, may_pack: bool = True
) -> Tensor:
    """Give the mean state of each sequence's target, as if it had been run alone: (sequences, size)."""
    packs = may_pack and model.config.model_type in CAN_BE_PACKED
    count = -(-sum(len(cut.ids) for cut in cuts) // ROW_SUBWORDS) if packs else len(cuts)
    rows: list[list[int]] = [[] for _ in range(count)]
    places = {}
    for index in sorted(range(len(cuts)), key=lambda index: -len(cuts[index].ids)):
        row = min(range(count), key=lambda row: len(rows[row]))
        places[index] = row, len(rows[row])
        rows[row] += cuts[index].ids

    inputs = feeding.inputs_for(model, rows, tokenizer, device)
    shape = inputs["input_ids"].shape
    owners, positions, weights = (
        torch.full(shape, -1),
        torch.zeros(shape).long(),
        torch.zeros(len(cuts), *shape),
    )
    for index, (row, start) in places.items():
        cut, own = cuts[index], slice(start, start + len(cuts[index].ids))
        owners[row, own], positions[row, own] = index, torch.arange(len(cut.ids))
        weights[index, row, own][cut.place] = 1 / len(cut.target)
    if packs:
        first = getattr(model.embeddings, "padding_idx", -1) + 1  # RoBERTa counts from after its padding
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None], 0.0, -torch.inf)
        packed = {"position_ids": positions + first, "token_type_ids": positions * 0, "attention_mask": mask}
        inputs |= {name: send(tensor, device) for name, tensor in packed.items()}
    states: Tensor = model(**inputs).last_hidden_state  # (rows, width, size)
    return send(weights.flatten(1), device) @ states.flatten(0, 1)
