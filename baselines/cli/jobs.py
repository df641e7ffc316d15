"""Running a parsed command line: one job, or a sweep of them."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from tqdm.contrib.logging import logging_redirect_tqdm

from baselines.cli import verbs
from baselines.cli.usage import PLAIN_ARGUMENTS, has_task
from baselines.config.composition import configure, configure_around
from baselines.config.nodes import to_yaml
from baselines.config.overrides import Argument, split_plain
from baselines.config.sweep import sweep
from baselines.core.launch import is_main_process

log = logging.getLogger("baselines")


def run(verb: str, overrides: Sequence[str], *, multirun: bool, print_config: bool) -> None:
    with _console():
        if multirun:
            sweep(overrides, partial(_job, verb, print_config))
        else:
            _job(verb, print_config, overrides)


def _job(verb: str, print_config: bool, overrides: Sequence[Argument]) -> None:
    if not print_config:
        with _console():  # a launcher may have sent the job to another process
            verbs.run(verb, overrides)
    elif has_task(verb):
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
