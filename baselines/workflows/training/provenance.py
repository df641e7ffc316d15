"""What `run.json` says of how a run was made."""

import platform
import re
import shlex
import sys
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

LIBRARIES = ("shared-task-baselines", "torch", "transformers", "tokenizers", "accelerate", "peft", "numpy")
PROCESS_STATUS = Path("/proc/self/status")


def command() -> str:
    return shlex.join(sys.orig_argv)


def versions() -> dict[str, str | None]:
    return {"python": platform.python_version(), **{name: _version(name) for name in LIBRARIES}}


def add_cost(before: dict[str, float], seconds: float) -> dict[str, float]:
    """Add this process's time and memory to those of the run's earlier parts."""
    peaks = {name: max(before.get(name, 0), peak) for name, peak in peak_memory().items()}
    return {"seconds": round(before.get("seconds", 0) + seconds, 1), **peaks}


def peak_memory() -> dict[str, float]:
    """Give this process's `peak_memory_mb`, where the system tells it."""
    if sys.platform == "win32":
        return {}
    import resource

    # On Linux, getrusage also counts the peak of the parent process. But gVisor and macOS have no VmHWM.
    own = re.search(rb"VmHWM:\s*(\d+)", PROCESS_STATUS.read_bytes()) if PROCESS_STATUS.exists() else None
    peak = int(own[1]) if own else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return {"peak_memory_mb": round(peak * unit_bytes / 1e6)}


def hardware(device: Mapping[str, Any]) -> str:
    """Word what `Runtime.describe` gives."""
    threads = f" × {device['threads']}" if device["type"] == "cpu" else ""
    return f"{device['name'] or device['type']}{threads}, {device['precision']}"


def _version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:  # a clone runs without being installed
        return None
