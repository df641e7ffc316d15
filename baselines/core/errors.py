"""The two ways a command ends early, and helpers that word the message."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

# What other tools call these. No likeness of spelling would find them.
SYNONYMS = {"gpu": "cuda", "lr": "learning_rate", "trainer.lr": "learning_rate", "val": "dev"}


class UserError(Exception):
    """A mistake that the user can mend. The message says where it is and how."""


class NoModel(UserError):
    """A pretrained model could not be loaded. `reason` comes without the advice."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"{reason}\nA model is a folder written by `save_pretrained`, or a Hub id that this machine can "
            "reach, such as sentence-transformers/LaBSE or FacebookAI/xlm-roberta-base."
        )
        self.reason = reason


class Interrupted(KeyboardInterrupt):
    """Training saved a checkpoint and stopped on a signal.

    Not an `Exception`, so that a sweep stops too instead of starting its next job.
    """

    def __init__(self, message: str, signal_number: int) -> None:
        super().__init__(message)
        self.signal_number = signal_number


OnError = Callable[[UserError], None]  # takes the error of one row; if it returns, reading goes on


def fail(error: UserError) -> None:
    raise error from None


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


def place(path: Path, line: int) -> str:
    return f"{path}, line {line}"


def some(values: Collection[str], limit: int = 5, show: Callable[[str], str] = repr) -> str:
    """List the first few values, and count the rest."""
    shown = ", ".join(map(show, list(values)[:limit]))
    return shown if len(values) <= limit else f"{shown} and {len(values) - limit} more"


def unknown(kind: str, value: object, choices: Iterable[str]) -> UserError:
    import difflib  # `--help` imports this module, and should not wait for that one

    names, typed = sorted(set(choices)), str(value).lower()
    meant = [name for name in names if f".{name}".endswith(f".{SYNONYMS.get(typed, typed)}")]
    close = meant or difflib.get_close_matches(typed, names, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    return UserError(f"Unknown {kind} {value!r}.{guess} Choose from: {', '.join(names)}.")


@contextmanager
def expecting(form: str, where: str) -> Iterator[None]:
    """Blame a corpus's line for whatever goes wrong in taking it apart."""
    try:
        yield
    except (ValueError, LookupError, TypeError, OverflowError):
        raise UserError(f"{where}: expected {form}. Check that this is the corpus's own file.") from None


@contextmanager
def without_warnings() -> Iterator[None]:
    """Log nothing below an error, for work whose warnings a user cannot act on."""
    import logging  # as above

    before = logging.root.manager.disable
    logging.disable(max(before, logging.WARNING))
    try:
        yield
    finally:
        logging.disable(before)


def require_number(
    key: str, value: object, low: float, high: float = float("inf"), *, whole: bool = False
) -> None:
    """Refuse a setting that is not a number from `low` to `high`."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not (is_number and (isinstance(value, int) or not whole) and low <= value <= high):  # type: ignore[operator]
        bounds = f"of at least {low}" if high == float("inf") else f"from {low} to {high}"
        hint = " To run each of several values, add -m." if "," in str(value) else ""
        raise UserError(f"{key} is {value!r}. It must be a {'whole ' if whole else ''}number {bounds}.{hint}")
