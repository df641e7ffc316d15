"""Running a parsed command line: one job, or a sweep of them."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from tqdm.contrib.logging import logging_redirect_tqdm

from baselines.cli import ranking, verbs
from baselines.cli.usage import PLAIN_ARGUMENTS, has_task
from baselines.config.composition import configure, configure_around
from baselines.config.nodes import to_yaml
from baselines.config.overrides import Argument, split_plain
from baselines.config.sweep import Job, Outcome, sweep
from baselines.core.errors import UserError
from baselines.core.launch import is_main_process

log = logging.getLogger("baselines")


def run(verb: str, overrides: Sequence[str], *, multirun: bool, print_config: bool) -> None:
    with _console():
        if multirun:
            sweep(overrides, partial(_swept_job, verb, print_config), partial(_show, verb, print_config))
        elif any(override.startswith(("hydra/sweeper=", "hydra/launcher=")) for override in overrides):
            raise UserError(f"A sweeper or a launcher is for a sweep. Add -m, as in: baselines {verb} -m …")
        elif print_config:
            _print_config(verb, overrides)
        else:
            verbs.run(verb, overrides)


def _swept_job(verb: str, print_config: bool, overrides: Sequence[Argument]) -> Outcome:
    if print_config:
        _print_config(verb, overrides)
        return Outcome()
    with _console():  # a launcher may have sent the job to another process
        return ranking.outcome_of(verb, overrides, verbs.run(verb, overrides))


def _show(verb: str, print_config: bool, jobs: Sequence[Job]) -> None:
    """Standard output gets the table only where it has no data for another program."""
    if jobs and is_main_process() and not print_config:
        is_prose = verb == "train" or (verb == "evaluate" and not verbs.writes_to_stdout(jobs[0].arguments))
        print(ranking.summary(verb, jobs), file=sys.stdout if is_prose else sys.stderr)


def _print_config(verb: str, overrides: Sequence[Argument]) -> None:
    if has_task(verb):
        print(to_yaml(configure(verb, split_plain(overrides)[1] if verb in PLAIN_ARGUMENTS else overrides)))
    else:
        print(to_yaml(configure_around(verb, overrides)[1]))


@contextmanager
def _console() -> Iterator[None]:
    if log.handlers:
        yield
        return
    log.setLevel(logging.INFO if is_main_process() else logging.ERROR)
    log.addHandler(console := logging.StreamHandler())
    try:
        with logging_redirect_tqdm([log]):
            yield
    finally:
        log.removeHandler(console)
