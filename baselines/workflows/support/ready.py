"""A task's ready system: saying what it is, and keeping it from text that it does not know."""

import logging
import textwrap
from collections.abc import Sequence
from typing import Any

from baselines.core.errors import UserError
from baselines.core.spec import Ready
from baselines.corpora.russian import first_other_text
from baselines.workflows.support.command import Command

SHORT_TEXTS_TO_REFUSE = 3  # a program that answers Russian comments one by one meets an OK now and then

log = logging.getLogger(__name__)


def announce(ready: Ready) -> None:
    """As a warning, since a user's own program shows nothing less."""
    log.warning(
        "Answering with the ready system, %s (%s). To train a better one: baselines train %s",
        *(ready.about, ready.choice, ready.better),
    )


def stand_in(command: Command, inputs: Sequence[Any]) -> Ready | None:
    """Give the multilingual system, if the command's ready one does not know these inputs. Or refuse them."""
    ready = command.config.ready
    if not (ready and ready.if_not_russian):
        return None
    refuses = isinstance(ready.if_not_russian, str)
    text = first_other_text(map(command.task.compared_text, inputs), SHORT_TEXTS_TO_REFUSE if refuses else 1)
    if text is None:
        return None
    quoted = textwrap.shorten(text[:200], 60, placeholder="…").strip("…") or text[:30]
    found = f"The ready system of task={command.task.name} knows only Russian, and {quoted!r} is not Russian."
    anyway = f"To use the Russian one all the same, name {ready.choice}."
    if isinstance(ready.if_not_russian, str):
        raise UserError(f"{found} {ready.if_not_russian} {anyway}")
    log.warning("%s A multilingual one answers all the inputs. %s", found, anyway)
    return ready.if_not_russian
