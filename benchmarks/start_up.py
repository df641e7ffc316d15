"""Time `--help` against `import torch`, each in a new process."""

import subprocess
import sys
from functools import partial

from benchmarks.timing import Work, race, spread

COMMANDS = {"--help": ["-m", "baselines", "train", "--help"], "import torch": ["-c", "import torch"]}


def python(arguments: list[str]) -> Work:
    return partial(subprocess.check_output, [sys.executable, *arguments])


def main() -> None:
    outcome = race({name: partial(python, arguments) for name, arguments in COMMANDS.items()}, rounds=5)
    print(*(f"\n{name}: {spread(seconds)} seconds" for name, seconds in outcome.seconds.items()), sep="")
    print(f"--help takes {outcome.ratio('import torch', '--help')} of the time.")


if __name__ == "__main__":
    main()
