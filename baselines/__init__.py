"""Reference baselines for shared tasks. `load` gives a model to call, and `workflows` has the commands."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from baselines.workflows.load import load

__all__ = ["load"]


def __getattr__(name: str) -> Any:
    """Import late, since `--help` and a competition's scoring program import this package too."""
    if name in __all__:
        return getattr(import_module("baselines.workflows.load"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
