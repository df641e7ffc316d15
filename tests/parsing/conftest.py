import re
import textwrap
from pathlib import Path

import pytest

from baselines import workflows
from tests.parsing.cases import learning


@pytest.fixture(scope="session")
def parser_run(tmp_path_factory, bert):
    return workflows.train(*learning(bert), run_dir=tmp_path_factory.mktemp("runs") / "parser")


@pytest.fixture
def saved():
    """Write a file, with a tab for each run of two spaces or more."""

    def save(name, text):
        Path(name).write_text(re.sub("  +", "\t", textwrap.dedent(text).lstrip("\n")), encoding="utf-8")
        return Path(name)

    return save
