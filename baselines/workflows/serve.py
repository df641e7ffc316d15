"""`serve`: answer texts over HTTP."""

from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.workflows.support.command import Command


def serve(*overrides: Argument, **keywords: object) -> None:
    """Serve a run or a ready system until Ctrl-C. The address is logged once the model is loaded."""
    try:
        from baselines.workflows.serving.server import Server
    except ModuleNotFoundError as error:
        raise UserError(
            f"serve needs an extra, since {error.name} is missing. In a clone, run: pip install '.[serve]'"
        ) from None
    Server(Command("serve", overrides, keywords)).run()
