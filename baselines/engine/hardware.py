"""Choosing a device and a precision for the machine at hand."""

import ctypes
import logging
import os
import platform
import timeit
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import torch

from baselines.core.errors import UserError, unknown
from baselines.core.launch import is_launched
from baselines.engine.models import int8
from baselines.engine.settings import FAST_PRECISIONS, PRECISIONS

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h
KEPT_BYTES, OLD_GLIBC_MOST = 1 << 30, 1 << 25
KERNEL_CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")  # oneDNN's own, and torch's
KEPT_KERNELS = 16
# What MPS and the CPU say, in a plain RuntimeError.
OUT_OF_MEMORY = (
    "MPS backend out of memory",
    "Invalid buffer size",
    "DefaultCPUAllocator: can't allocate memory",
)

log = logging.getLogger(__name__)


def processor() -> dict[str, Any]:
    return dict(torch.cpu.get_capabilities())


def choose_device(name: str) -> torch.device:
    cards = torch.cuda.device_count()  # it also counts those whose driver is too old for this torch
    gpus = [f"cuda:{index}" for index in range(cards if cards and torch.cuda.is_available() else 0)]
    driver = "torch cannot use this machine's GPU. Update its driver, or install a torch for an older CUDA."
    apple = ["mps"] if torch.backends.mps.is_available() and not is_launched() else []
    if name == "auto":
        name = "cuda" if gpus else "mps" if apple else "cpu"
        if cards and not gpus:
            log.warning("Using the CPU, since %s", driver)
    if str(name).startswith("cuda") and not gpus:
        reason = driver if cards else "torch finds no GPU. Use device=cpu, or install a CUDA build."
        raise UserError(f"device={name}, but {reason}")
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
    if name == "fp16" and device.type != "cuda":
        raise UserError("precision=fp16 needs a CUDA GPU. Use precision=auto.")
    if name not in ("auto", "fast"):
        return name
    usual = "bf16" if _has_bf16(device) else "fp16" if _has_tensor_cores(device) else "fp32"
    if name == "auto" or not has_int8:
        return usual
    bf16 = torch.autocast("cpu", torch.bfloat16)
    return usual if usual == "bf16" and _layer_seconds(bf16) < _layer_seconds(int8.Int8Linear()) else "int8"


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """It builds a plan for each shape, and most batches have a new one."""
    before = torch.backends.cuda.cudnn_sdp_enabled()
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(before)


@contextmanager
def tensor_cores() -> Iterator[None]:
    """Turn TF32 on. torch has an older switch and a newer one, and its compiler needs the two to agree."""
    backends: list[Any] = [torch.backends.cuda.matmul, torch.backends.mkldnn.matmul]  # type: ignore[attr-defined]
    older, newer = "highest", [backend.fp32_precision for backend in backends]
    with suppress(RuntimeError):  # the user's program has set the newer one alone
        older = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("high")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(older)
        for backend, precision in zip(backends, newer, strict=True):
            backend.fp32_precision = precision


@contextmanager
def raising_out_of_memory() -> Iterator[None]:
    """Give every device CUDA's error for a full memory."""
    try:
        yield
    except RuntimeError as error:
        if any(words in str(error) for words in OUT_OF_MEMORY):
            raise torch.OutOfMemoryError(str(error)) from None
        raise


def reuse_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and the next step pays a fault for every page."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        if mallopt(M_MMAP_THRESHOLD, KEPT_BYTES) or mallopt(M_MMAP_THRESHOLD, OLD_GLIBC_MOST):
            mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)


def keep_few_kernels() -> None:
    """By default 1,024 are kept, one for each shape, and batches of all lengths then double the memory."""
    for variable in KERNEL_CACHES:  # read when the process builds its first kernel
        os.environ.setdefault(variable, str(KEPT_KERNELS))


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


def _has_tensor_cores(device: torch.device) -> bool:
    """Without them fp16 gains little. The GTX 16 cards lack them, and have the T4's capability."""
    if device.type != "cuda":
        return False
    return torch.cuda.get_device_capability(device) >= (7, 0) and "GTX" not in str(device_name(device))


def _layer_seconds(arithmetic: AbstractContextManager[Any]) -> float:
    """Time a base-size layer. Which way wins differs between makes of processor with the same flags."""
    weight, tokens = torch.nn.Parameter(torch.ones(3072, 768)), torch.ones(1024, 768)
    with torch.no_grad(), arithmetic:
        return min(timeit.repeat(lambda: torch.nn.functional.linear(tokens, weight), number=1, repeat=6))
