"""Greedy decoding that reads a shared start of the prompts once, and drops each row when it ends."""

import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

from baselines.core.errors import UserError
from baselines.engine.batching import by_length
from baselines.engine.feeding import cache_keyword
from baselines.engine.runtime import send

IsDone = Callable[[int, list[int]], bool]  # takes a prompt's number and its new ids


def decode(
    model: Any, prompts: Sequence[list[int]], is_done: IsDone, batch_size: int, device: torch.device
) -> Iterator[tuple[int, list[int]]]:
    """Yield each prompt's number with its new ids, as soon as they are done."""
    start, cache = [], None
    if len(prompts) > 1 and _attends_to_all(model):
        columns = zip(*(ids[:-1] for ids in prompts), strict=False)
        start = [ids[0] for ids in takewhile(lambda ids: len(set(ids)) == 1, columns)]
    if start:
        _, cache = _forward(model, send(torch.tensor([start]), device), None, None)
    for batch in by_length(list(map(len, prompts)), batch_size):
        rests = {number: prompts[number][len(start) :] for number in batch}
        yield from _decode_batch(model, rests, len(start), copy.deepcopy(cache), is_done, device)


def _decode_batch(
    model: Any, rests: dict[int, list[int]], shared: int, cache: Any, is_done: IsDone, device: torch.device
) -> Iterator[tuple[int, list[int]]]:
    """The padding lies between the shared start and each prompt's rest."""
    width = max(map(len, rests.values()))
    ids = torch.tensor([[0] * (width - len(rest)) + rest for rest in rests.values()])
    mask = torch.tensor([[1] * shared + [0] * (width - len(r)) + [1] * len(r) for r in rests.values()])
    ids, mask = send(ids, device), send(mask, device)
    if cache is not None:
        cache.batch_repeat_interleave(len(rests))
    written: dict[int, list[int]] = {number: [] for number in rests}
    while written:
        (ids, cache), going = _forward(model, ids, mask, cache), []
        for row, (number, id) in enumerate(zip(list(written), ids.flatten().tolist(), strict=True)):
            written[number].append(id)
            if is_done(number, written[number]):
                yield number, written.pop(number)
            else:
                going.append(row)
        if 0 < len(going) < len(ids):
            rows = send(torch.tensor(going), device)
            ids, mask = ids[rows], mask[rows]
            cache.reorder_cache(rows)
        mask = torch.nn.functional.pad(mask, (0, 1), value=1)


def _forward(
    model: Any, ids: torch.Tensor, mask: torch.Tensor | None, cache: Any
) -> tuple[torch.Tensor, Any]:
    """Give each row's likeliest next id, and the cache."""
    takes, keyword = inspect.signature(model.forward).parameters, cache_keyword(model)
    if keyword not in takes:
        raise UserError(f"We cannot decode with a {type(model).__name__}. Serve it, and name baseline.url=.")
    options = {keyword: cache, "logits_to_keep": 1}
    if mask is not None:
        options["position_ids"] = (mask.cumsum(1)[:, -ids.shape[1] :] - 1).clamp(min=0)
    options = {key: value for key, value in options.items() if key in takes}
    output = model(input_ids=ids, attention_mask=mask, use_cache=True, **options)
    return output.logits[:, -1:].argmax(-1), getattr(output, keyword)


def _attends_to_all(model: Any) -> bool:
    """A sliding window or a recurrent layer would count the padding in the middle of a prompt."""
    has_positions = "position_ids" in inspect.signature(model.forward).parameters
    is_local = "local" in getattr(model.config, "attention_layers", ())  # GPT-Neo's window
    layers = DynamicCache(config=model.config).layers
    return has_positions and not is_local and all(type(layer) is DynamicLayer for layer in layers)
