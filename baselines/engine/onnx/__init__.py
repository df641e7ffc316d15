"""Models as ONNX graphs. Only `conversion` loads torch."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from baselines.core.errors import UserError, without_warnings

PRECISIONS = ("fp32", "int8")
GRAPH = "model.onnx"
FRAMING = "framing.json"

# Unless this is set before its import, ONNX Runtime sends usage events to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


@contextmanager
def needing_packages() -> Iterator[None]:
    """Import the optional packages within this block."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(
            f"ONNX needs an extra, since {error.name} is missing. In a clone, run: pip install '.[onnx]'"
        ) from None


@contextmanager
def quiet() -> Iterator[None]:
    """The exporter and the quantiser warn of their own internals, which a user cannot act on."""
    handler = logging.NullHandler()
    logging.root.addHandler(handler)  # with none, the quantiser would add one, and our lines would come twice
    try:
        with without_warnings(), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(handler)
