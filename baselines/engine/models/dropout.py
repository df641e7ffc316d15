"""Dropout for a CPU, where torch draws its masks on one thread and spends an eighth of a step on them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

LEVELS = 1 << 16  # a draw is 16 bits, so a rate is rounded to one of these


class QuickDropout(TorchFunctionMode):
    """Within its block, masks come from numpy's raw bits. Torch's generator seeds them."""

    def __init__(self) -> None:
        super().__init__()
        self._bits = np.random.SFC64(int(torch.randint(1 << 62, ())))

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func is functional.dropout and kwargs["training"] and not kwargs["inplace"]:
            return self._drop(args[0], kwargs["p"])
        is_attention = func is functional.scaled_dot_product_attention and len(args) == 3
        if is_attention and kwargs.get("dropout_p") and not kwargs.get("enable_gqa"):
            return self._attend(*args, **kwargs)
        return func(*args, **kwargs)

    def _drop(self, values: Tensor, rate: float) -> Tensor:
        dropped = round(rate * LEVELS)
        if dropped in (0, LEVELS):
            return functional.dropout(values, dropped / LEVELS)
        draws = self._bits.random_raw(-(-values.numel() // 4)).view(np.int16)[: values.numel()]
        kept = torch.from_numpy(draws).view(values.shape).float().ge_(dropped - LEVELS // 2)
        return (values * kept.mul_(LEVELS / (LEVELS - dropped))).to(values.dtype)

    def _attend(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        attn_mask: Tensor | None = None,
        dropout_p: float = 0,
        is_causal: bool = False,
        scale: float | None = None,
        enable_gqa: bool = False,
    ) -> Tensor:
        """Torch has no fused attention with dropout on a CPU either, so nothing is lost."""
        scores = query * (query.shape[-1] ** -0.5 if scale is None else scale) @ key.mT
        if is_causal:
            attn_mask = torch.ones(scores.shape[-2:], dtype=torch.bool).tril()
        if attn_mask is not None and attn_mask.dtype == torch.bool:
            attn_mask = torch.where(attn_mask, 0, torch.finfo(torch.float32).min)
        weights = (scores if attn_mask is None else scores + attn_mask).softmax(-1, torch.float32)
        return self._drop(weights, dropout_p).to(value.dtype) @ value
