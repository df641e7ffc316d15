"""The device that the GPU tests run on: a real one if there is one, and otherwise a pretend one."""

import os
from contextlib import nullcontext

import pytest
import torch

from tests.pretend_gpu import PretendGpu

# `make test-gpu` sets this to cuda, or to cpu for a rehearsal.
DEVICE = os.environ.get("TEST_DEVICE") or ("cuda" if torch.cuda.is_available() else "pretend")
REAL_CUDA = pytest.mark.skipif(DEVICE != "cuda", reason="needs a real GPU")


@pytest.fixture
def gpu():
    """Use it as `with gpu as device:`, and pass that name to `device=`."""
    return PretendCuda() if DEVICE == "pretend" else nullcontext(DEVICE)


class PretendCuda(PretendGpu):
    def __enter__(self):
        super().__enter__()
        return "cuda"
