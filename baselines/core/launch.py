"""Whether torchrun started this process, which is known without loading torch."""

import os

# Clusters and containers set some of these for a lone process too, so only the whole set counts.
LAUNCH_VARIABLES = ("RANK", "LOCAL_RANK", "WORLD_SIZE", "MASTER_ADDR")


def is_launched() -> bool:
    """Tell whether this process is one of several that work together."""
    return all(map(os.environ.get, LAUNCH_VARIABLES)) and os.environ["WORLD_SIZE"] != "1"


def is_main_process() -> bool:
    return not is_launched() or os.environ["RANK"] == "0"
