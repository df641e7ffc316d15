"""An array as bytes with a checksum, so that a cache can tell when it is damaged."""

import io
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

DamagedArray = zlib.error


def packed(array: NDArray[Any]) -> bytes:
    np.save(buffer := io.BytesIO(), array)
    return zlib.compress(buffer.getvalue(), level=0)  # floats hardly compress


def unpacked(stored: bytes) -> NDArray[Any]:
    return np.asarray(np.load(io.BytesIO(zlib.decompress(stored))))
