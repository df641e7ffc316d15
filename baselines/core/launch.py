"""Whether torchrun started this process, and how many threads it may use, without loading torch."""

import os

# Clusters and containers set some of these for a lone process too, so only the whole set counts.
LAUNCH_VARIABLES = ("RANK", "LOCAL_RANK", "WORLD_SIZE", "MASTER_ADDR")


def is_launched() -> bool:
    """Tell whether this process is one of several that work together."""
    return all(map(os.environ.get, LAUNCH_VARIABLES)) and os.environ["WORLD_SIZE"] != "1"


def is_main_process() -> bool:
    return not is_launched() or os.environ["RANK"] == "0"


def threads() -> int:
    """Follow OMP_NUM_THREADS, as torch and numpy do. Other libraries would take every core of the machine."""
    if (named := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(named):
        return int(named)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
