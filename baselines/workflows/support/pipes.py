"""Standard input and output, and named pipes. Readers open a file several times, so they get a copy."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from baselines.config.config import Config
from baselines.core.errors import UserError
from baselines.core.launch import is_launched
from baselines.core.settings import Role
from baselines.core.writing import needing_room

STANDARD_INPUT, STANDARD_OUTPUT = ("-", "/dev/stdin"), ("-", "/dev/stdout")


def spool_inputs(config: Config) -> tempfile.TemporaryDirectory[str] | None:
    """Put a file in the place of each pipe. The files last as long as the folder that this gives."""
    keys = [key for key in config.having(Role.READ) if isinstance(config.get(key), str)]
    pipes = {key: Path(config[key]) for key in keys if _is_pipe(config, key)}
    if not pipes:
        return None
    if config.verb == "train":
        raise UserError(f"A run reads its files again when it is resumed. Name a file with {min(pipes)}=.")
    if is_launched():
        raise UserError(f"Several processes cannot share one pipe. Name a file with {min(pipes)}=.")
    folder, copies = tempfile.TemporaryDirectory(prefix="pipe-"), dict[Path, Path]()
    for key, pipe in pipes.items():
        is_standard = str(config.named.get(key)) in STANDARD_INPUT
        if pipe not in copies:
            name = "stdin.txt" if is_standard else pipe.name if pipe.suffix else f"{key}.txt"
            copies[pipe] = copy = Path(folder.name, key, name)
            with (
                needing_room(copy),
                nullcontext(sys.stdin.buffer) if is_standard else pipe.open("rb") as source,
            ):
                copy.parent.mkdir()
                with copy.open("wb") as file:
                    shutil.copyfileobj(source, file)
        config[key] = str(copies[pipe])
    return folder


def writes_to_stdout(config: Config) -> bool:
    return str(config.named.get("output")) in STANDARD_OUTPUT


@contextmanager
def output_file(config: Config) -> Iterator[Path]:
    """Yield the path to write `output=` to."""
    if not writes_to_stdout(config):
        yield Path(config["output"])
        return
    with tempfile.TemporaryDirectory() as scratch:
        yield (path := Path(scratch, "stdout"))
        sys.stdout.flush()
        with path.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _is_pipe(config: Config, key: str) -> bool:
    return str(config.named.get(key)) in STANDARD_INPUT or Path(config[key]).is_fifo()
