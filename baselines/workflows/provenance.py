"""What `run.json` says of how a run was made."""

import platform
import shlex
import sys
from importlib.metadata import PackageNotFoundError, version

LIBRARIES = ("shared-task-baselines", "torch", "transformers", "tokenizers", "accelerate", "numpy")


def command() -> str:
    return shlex.join(sys.orig_argv)


def versions() -> dict[str, str | None]:
    return {"python": platform.python_version(), **{name: _version(name) for name in LIBRARIES}}


def add_cost(before: dict[str, float], seconds: float) -> dict[str, float]:
    """Add this process's time and memory to those of the run's earlier parts."""
    cost = {"seconds": round(before.get("seconds", 0) + seconds, 1)}
    if sys.platform != "win32":
        import resource

        unit_bytes = 1 if sys.platform == "darwin" else 1024
        peak_mb = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes / 1e6)
        cost["peak_memory_mb"] = max(before.get("peak_memory_mb", 0), peak_mb)
    return cost


def _version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:  # a clone runs without being installed
        return None
