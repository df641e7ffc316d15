"""Prediction on a CPU with linear layers in 8-bit integers, by oneDNN.

torch has no public way to call those kernels, so `works` tries them before they are relied on.
"""

import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

MIN_WIDTH = 64  # a narrower layer, such as a head, gains nothing
WEIGHT_LEVELS = 63  # with more, a processor that lacks VNNI overflows its 16-bit sums
INPUT_LEVELS, INPUT_ZERO = 127, 128
TINY = 1e-30


class Packed(NamedTuple):
    weight: Tensor
    scales: Tensor  # (outputs,)
    zeros: Tensor


class Int8Linear(TorchFunctionMode):
    """Within its block, any model's linear layers run on integer copies of their weights.

    Each token has a scale of its own, so that its batch does not decide how it is rounded.
    """

    def __init__(self) -> None:
        super().__init__()
        self._packed: dict[int, Packed] = {}  # by the id of the weight, for as long as that lives

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if func is torch.nn.functional.linear and not kwargs and _suits(args[0], args[1]):
            return self._linear(*args)
        return func(*args, **(kwargs or {}))

    def _linear(self, inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        if (packed := self._packed.get(id(weight))) is None:
            packed = self._packed[id(weight)] = _pack(weight.detach())
            weakref.finalize(weight, self._packed.pop, id(weight))
        rows = inputs.reshape(-1, inputs.shape[-1])
        scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_(min=TINY) / INPUT_LEVELS
        whole = torch.addcmul(torch.tensor(INPUT_ZERO + 0.5), rows, 1 / scales).to(torch.uint8)
        sums: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, INPUT_ZERO, *packed, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs = sums.mul_(scales) if bias is None else torch.addcmul(bias, sums, scales, out=sums)
        return outputs.view(*inputs.shape[:-1], -1)


def works() -> bool:
    """Tell whether this torch still has the kernels, and they give the right answer."""
    values = torch.linspace(0, 1, MIN_WIDTH**2).view(MIN_WIDTH, MIN_WIDTH)
    try:
        with torch.no_grad(), Int8Linear():
            rounded = torch.nn.functional.linear(values, torch.nn.Parameter(values))
        return torch.allclose(rounded, values @ values.T, rtol=0.05)
    except (AttributeError, RuntimeError, TypeError):
        return False


def _suits(inputs: Tensor, weight: Tensor) -> bool:
    is_layer = isinstance(weight, torch.nn.Parameter) and min(weight.shape) >= MIN_WIDTH
    is_plain = inputs.dtype == weight.dtype == torch.float32 and inputs.numel() > 0
    return is_layer and is_plain and not torch.is_grad_enabled()


def _pack(weight: Tensor) -> Packed:
    scales = weight.abs().amax(1).clamp(min=TINY) / WEIGHT_LEVELS
    whole = (weight / scales[:, None]).round().to(torch.int8)
    return Packed(torch.ops.onednn.qlinear_prepack(whole, None), scales, torch.zeros(len(scales)).long())
