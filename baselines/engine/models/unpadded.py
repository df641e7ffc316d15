"""Running an encoder's layers on a batch's real tokens alone.

A server cannot sort its texts by length, so over half of a batch is padding, and a CPU pays for every token.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

LAYERS = ("BertLayer", "RobertaLayer", "XLMRobertaLayer")  # transformers has the same code in each


def skip_padding(model: nn.Module) -> None:
    """Change the layers for good, and only for prediction. Other architectures stay as they are."""
    layer: Any
    for layer in model.modules():
        if type(layer).__name__ in LAYERS and not layer.is_decoder and "forward" not in vars(layer):
            layer.forward = partial(_forward, layer, layer.forward)


def _forward(
    layer: Any, usual: Callable[..., Tensor], states: Tensor, mask: Any = None, *more: Any, **options: Any
) -> Tensor:
    """`states` is (texts, width, size). The states of padding come out as zeros."""
    texts, width, size = states.shape
    is_padding = mask is not None and mask.shape == (texts, 1, 1, width) and mask.isneginf().any()
    if layer.training or not is_padding:  # that is the mask which `feeding.inputs_for` makes
        return usual(states, mask, *more, **options)
    real = mask[:, 0, 0] == 0

    def padded(tokens: Tensor) -> Tensor:
        return tokens.new_zeros(texts, width, size).index_put_((real,), tokens)

    tokens = states[real]
    tokens = layer.attention.output(_attend(layer.attention.self, tokens, real.sum(1).tolist()), tokens)
    if layer.intermediate._forward_pre_hooks:  # a tagger's hook picks tokens by their places in the batch
        return layer.feed_forward_chunk(padded(tokens))  # type: ignore[no-any-return]
    return padded(layer.feed_forward_chunk(tokens))


def _attend(attention: Any, tokens: Tensor, lengths: list[int]) -> Tensor:
    """Each text attends to itself in a call of its own, as if it had come alone."""
    heads = (attention.num_attention_heads, attention.attention_head_size)
    queries, keys, values = (
        project(tokens).view(1, -1, *heads).transpose(1, 2).split(lengths, dim=2)
        for project in (attention.query, attention.key, attention.value)
    )
    attended = map(scaled_dot_product_attention, queries, keys, values)
    return torch.cat([text[0].transpose(0, 1).flatten(1) for text in attended])
