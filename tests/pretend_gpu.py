"""A GPU for machines that have none. Its tensors are CPU tensors whose storage is marked as being there.

It refuses what a GPU refuses, such as tensors of two devices in one operation, and notes each place where
the program would wait for the GPU. It cannot show memory use, NCCL, compiling, or CUDA's own rounding.
"""

import sys
import weakref
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode

CPU = torch.device("cpu")
MOVES = {"to", "cpu", "cuda", "type_as"}
INDEXING = {"__getitem__", "__setitem__"}
# The program cannot go on without these results, or without their shape.
WAITING = {
    *("item", "tolist", "equal", "allclose", "is_nonzero", "__bool__", "__float__", "__int__", "__index__"),
    *("__contains__", "nonzero", "argwhere", "masked_select", "unique", "unique_consecutive", "bincount"),
}
# These take a second tensor from any device.
ACROSS_DEVICES = {"copy_", "view_as", "expand_as", "__set__", "_has_compatible_shallow_copy_type"}
CUDA_ANSWERS = {
    "device_count": 1,
    "is_available": True,
    "current_device": 0,
    "get_device_name": "Pretend GPU",
    "get_device_capability": (9, 0),
    "is_bf16_supported": True,
    "is_current_stream_capturing": False,
    "get_device_properties": SimpleNamespace(total_memory=16 << 30),
}
T4 = {"get_device_name": "Pretend T4", "get_device_capability": (7, 5), "is_bf16_supported": False}


class PretendGpu(TorchFunctionMode):
    """Within its block torch has one GPU, of the type `cuda` or `mps`. `waits` lists where it was awaited.

    `card` replaces some of CUDA_ANSWERS.
    """

    def __init__(self, type="cuda", **card):
        super().__init__()
        self._card = card
        self.device, self.waits = torch.device(type, 0), []
        self._storages = weakref.WeakSet()

    def __enter__(self):
        self._patches = ExitStack()
        for owner, name, replacement in self._replacements():
            self._patches.enter_context(patch.object(owner, name, replacement))
        return super().__enter__()

    def __exit__(self, *error):
        super().__exit__(*error)
        self._patches.close()

    def _replacements(self):
        """What torch answers without calling a tensor's function."""
        autocast, group = torch.autocast.__init__, torch._C._group_tensors_by_device_and_dtype

        def group_by_our_devices(*args):
            groups = group(*args).items()
            return {(found[0][0][0].device, dtype): found for (_, dtype), found in groups}

        yield torch.autocast, "__init__", lambda own, device_type, *a, **k: autocast(own, "cpu", *a, **k)
        yield torch._C, "_group_tensors_by_device_and_dtype", group_by_our_devices
        if self.device.type == "mps":
            yield torch.backends.mps, "is_available", lambda: True
        answers = CUDA_ANSWERS | self._card if self.device.type == "cuda" else {"device_count": 0}
        for name, answer in answers.items():
            yield torch.cuda, name, lambda *_, answer=answer, **__: answer

    def __torch_function__(self, func, types, args=(), kwargs=None):
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        if name == "__get__":
            return self._attribute(func.__self__.__name__, args[0], func(*args))
        if name in ("device", "_parse_to"):
            return func(*args, **kwargs)
        if name in MOVES:
            return self._move(name, *args, **kwargs)
        if name == "pin_memory":
            if self._holds(args[0]):
                raise RuntimeError("Only a CPU's tensors can be pinned.")
            return args[0].clone()
        given = list(tensors_in([*args, *kwargs.values()]))
        if kwargs.get("device") is not None:
            return self._create(func, given, args, kwargs)
        is_here = self._check(name, given, args)
        result = func(*args, **kwargs)
        if is_here:
            self._mark(tensor for tensor in tensors_in([result]) if not any(tensor is own for own in given))
        return result

    def _attribute(self, name, tensor, value):
        if name not in ("device", "is_cpu", f"is_{self.device.type}", "grad") or not self._holds(tensor):
            return value
        if name == "grad":  # the backward pass runs outside this mode
            self._mark(tensors_in([value]))
            return value
        return self.device if name == "device" else name != "is_cpu"

    def _move(self, name, tensor, *args, copy=False, **kwargs):
        device, dtype, non_blocking = name, None, kwargs.get("non_blocking")
        if args and isinstance(args[0], torch.Tensor):
            device, dtype = self.device if self._holds(args[0]) else CPU, args[0].dtype
        elif name == "to":
            device, dtype, non_blocking, _ = torch._C._nn._parse_to(*args, **kwargs)
        ends_here = self._holds(tensor) if device is None else self._is_ours(device)
        crosses = ends_here != self._holds(tensor)
        if crosses and not non_blocking:
            self._wait("a copy")
        moved = tensor.to(dtype or tensor.dtype, copy=crosses or copy)
        self._mark([moved] * ends_here)
        return moved

    def _create(self, func, given, args, kwargs):
        """Make a tensor on a named device, as `torch.zeros(3, device=...)` does."""
        if not self._is_ours(kwargs["device"]):
            made = func(*args, **kwargs)
            return made.clone() if any(map(self._holds, tensors_in([made]))) else made
        made = func(*args, **kwargs | {"device": CPU})
        if func in (torch.tensor, torch.as_tensor) and not any(map(self._holds, given)):
            self._wait("a copy")
            made = made.clone() if given else made
        self._mark(tensors_in([made]))
        return made

    def _check(self, name, given, args):
        """Refuse what a GPU would, and tell whether the result lies on it."""
        here = [tensor for tensor in given if self._holds(tensor)]
        if not here:
            return False
        if name in ("numpy", "__array__"):
            raise TypeError(f"Cannot convert a tensor on {self.device} to numpy.")
        if name in WAITING or (name == "copy_" and len(here) == 1):
            self._wait(name)
        if name in ACROSS_DEVICES:
            return self._holds(args[0]) and name != "__set__"
        if name in INDEXING:
            return self._check_index(*args)
        if any(tensor.ndim and not self._holds(tensor) for tensor in given):  # a scalar may stay on the CPU
            raise RuntimeError(f"Expected all tensors of {name} to be on the same device.")
        return True

    def _check_index(self, tensor, index, value=None):
        indices, is_here = [part for part in tensors_in([index]) if part.ndim], self._holds(tensor)
        if not is_here and any(map(self._holds, indices)):
            raise RuntimeError("Expected the indices of a CPU's tensor to be on the same device.")
        values = [part for part in tensors_in([value]) if part.ndim and self._holds(part) != is_here]
        if values and indices:
            raise RuntimeError("Expected the values of an indexed assignment to be on the same device.")
        if values or any(part.dtype == torch.bool or not self._holds(part) for part in indices):
            self._wait("indexing")
        return is_here

    def _is_ours(self, device):
        return isinstance(device, int) or torch.device(device).type == self.device.type

    def _holds(self, tensor):
        return tensor.untyped_storage() in self._storages

    def _mark(self, tensors):
        for tensor in tensors:
            if self.device.type == "mps" and tensor.dtype == torch.float64:
                raise TypeError("Apple's GPU has no float64.")
            self._storages.add(tensor.untyped_storage())

    def _wait(self, reason):
        frame = sys._getframe()
        while frame.f_code.co_filename == __file__:
            frame = frame.f_back
        self.waits.append(f"{reason} at {Path(frame.f_code.co_filename).name}:{frame.f_lineno}")


def tensors_in(values):
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from tensors_in(value)
