"""The Python API, which the command line calls.

Each function takes the command's overrides as strings, as keywords, or both:

    run = train("trainer.epochs=1", task="TASK", dataset="sample", trainer={"batch_size": 4})
"""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from baselines.config import catalog
from baselines.core.errors import Interrupted, UserError
from baselines.workflows.evaluate import evaluate
from baselines.workflows.fetch import fetch
from baselines.workflows.pack import pack
from baselines.workflows.predict import predict
from baselines.workflows.serve import serve
from baselines.workflows.task_verbs import ask_run
from baselines.workflows.train import train
from baselines.workflows.trim import trim
from baselines.workflows.validate import validate

if TYPE_CHECKING:
    from baselines.publishing.bundle import bundle
    from baselines.publishing.compare import compare
    from baselines.publishing.export import export
    from baselines.publishing.inspect import inspect
    from baselines.publishing.leaderboard import leaderboard
    from baselines.publishing.report import report
    from baselines.publishing.reproduce import reproduce

__all__ = ["Interrupted", "UserError", "evaluate", "fetch", "pack", "predict", "train", "trim", "validate"]
__all__ += ["bundle", "compare", "export", "inspect", "leaderboard", "report", "reproduce", "serve"]
__all__ += catalog.verb_owners(catalog.specs(installed=False))


def __getattr__(name: str) -> Any:
    """Find the tasks' own verbs, and the organisers'. Those import this package, so they come late."""
    if not name.startswith("_") and name in catalog.verb_owners(catalog.specs()):
        return partial(ask_run, name)
    if name in __all__:
        return getattr(import_module(f"baselines.publishing.{name}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
