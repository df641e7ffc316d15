"""Choosing a device and a precision for the machine at hand."""

import ctypes
import logging
import os
import platform
import timeit
from contextlib import AbstractContextManager
from typing import Any

import torch

from baselines.core.errors import UserError, unknown
from baselines.core.launch import is_launched
from baselines.engine import int8
from baselines.engine.settings import FAST_PRECISIONS, PRECISIONS

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h
KEPT_BYTES, OLD_GLIBC_MOST = 1 << 30, 1 << 25

log = logging.getLogger(__name__)


def processor() -> dict[str, Any]:
    return dict(torch.cpu.get_capabilities())


def choose_device(name: str) -> torch.device:
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    apple = ["mps"] if torch.backends.mps.is_available() and not is_launched() else []
    if name == "auto":
        name = "cuda" if gpus else "mps" if apple else "cpu"
    if str(name).startswith("cuda") and not gpus:
        raise UserError(f"device={name}, but torch finds no GPU. Use device=cpu, or install a CUDA build.")
    if name not in (choices := ["auto", "cpu", "cuda", *gpus, *apple]):
        raise unknown("device", name, choices)
    if name.startswith("cuda") and is_launched():
        _require_gpu_for_each_process(len(gpus))
    return torch.device(name)


def device_name(device: torch.device) -> str | None:
    """Apple's GPU is a part of its processor, and goes by that name."""
    return torch.cuda.get_device_name(device) if device.type == "cuda" else processor().get("cpu_name")


def choose_precision(name: str, device: torch.device) -> str:
    if name not in PRECISIONS:
        raise unknown("precision", name, PRECISIONS)
    has_int8 = device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
    if name == "int8" and not has_int8:
        raise UserError("precision=int8 needs device=cpu, on an x86 processor. Use precision=fast.")
    if name in FAST_PRECISIONS and has_int8 and not int8.works():
        reason = f"The int8 layers do not work with torch {torch.__version__}."
        if name == "int8":
            raise UserError(f"{reason} Use precision=fast.")
        log.warning("%s precision=fast goes on without them.", reason)
        has_int8 = False
    if name == "tf32" and device.type != "cuda":
        raise UserError("precision=tf32 needs a GPU. Use precision=fp32.")
    if name not in ("auto", "fast"):
        return name
    usual = "bf16" if _has_bf16(device) else "fp32"
    if name == "auto" or not has_int8:
        return usual
    bf16 = torch.autocast("cpu", torch.bfloat16)
    return usual if usual == "bf16" and _layer_seconds(bf16) < _layer_seconds(int8.Int8Linear()) else "int8"


def reuse_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and the next step pays a fault for every page."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        if mallopt(M_MMAP_THRESHOLD, KEPT_BYTES) or mallopt(M_MMAP_THRESHOLD, OLD_GLIBC_MOST):
            mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)


def _require_gpu_for_each_process(gpus: int) -> None:
    """NCCL would fail later, with a message about duplicate devices."""
    if (processes := int(os.environ.get("LOCAL_WORLD_SIZE", 1))) > gpus:
        raise UserError(
            f"torchrun started {processes} processes on a machine with {gpus} GPU{'s' * (gpus > 1)}. "
            f"Give each process its own with --nproc-per-node {gpus}, or use device=cpu."
        )


def _has_bf16(device: torch.device) -> bool:
    """Emulated bf16 is slower than fp32, and does not count."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(processor().get("avx512_bf16"))


def _layer_seconds(arithmetic: AbstractContextManager[Any]) -> float:
    """Time a base-size layer. Which way wins differs between makes of processor with the same flags."""
    weight, tokens = torch.nn.Parameter(torch.ones(3072, 768)), torch.ones(1024, 768)
    with torch.no_grad(), arithmetic:
        return min(timeit.repeat(lambda: torch.nn.functional.linear(tokens, weight), number=1, repeat=6))
