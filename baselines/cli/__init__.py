"""The command line, which turns an error into a message and an exit status."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from baselines.cli.usage import parse_arguments
from baselines.core.errors import Interrupted, UserError

SIGPIPE = 13  # Windows' signal module lacks the name


def main(verb: str | None = None, argv: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if argv is None else argv)
    gc.set_threshold(50_000)  # by default, collecting takes a tenth of the time that a command needs to start
    os.environ.setdefault("USE_HUB_KERNELS", "0")  # as in `engine.pretrained`, for a user's own baseline
    try:
        verb, options = parse_arguments(verb, arguments)
        from baselines.cli import jobs  # only now, so that --help does not wait for Hydra

        with _stopping_on_sigterm():
            jobs.run(verb, options.overrides, multirun=options.multirun, print_config=bool(options.cfg))
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + SIGPIPE)
    except (UserError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt as stop:
        print(str(stop) or "Stopped.", file=sys.stderr)
        sys.exit(128 + (stop.signal_number if isinstance(stop, Interrupted) else signal.SIGINT))


@contextmanager
def _stopping_on_sigterm() -> Iterator[None]:
    """By default the signal ends the process on the spot, which leaves half-written files behind."""

    def stop(number: int, _frame: object) -> None:
        raise Interrupted("Stopped.", number)

    may_handle = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGTERM, stop) if may_handle else None
    try:
        yield
    finally:
        if before is not None:
            signal.signal(signal.SIGTERM, before)
