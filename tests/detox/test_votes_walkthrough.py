"""The walk-through of docs/votes.md runs, and prints what the page shows."""

import shlex
from pathlib import Path

from tests.runs import ROOT
from tests.test_walkthroughs import BLOCK


def test_the_page_shows_what_its_commands_print(command):
    section = (ROOT / "docs" / "votes.md").read_text(encoding="utf-8").split("\n## ")[1]
    printed, names, shown = "", {}, 0
    for language, file, text in BLOCK.findall(section):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "sh":
            printed = "".join(command(*shlex.split(line)[1:]) for line in text.splitlines())
        elif language == "python":
            exec(text, names)
        else:
            assert text in printed
            shown += 1
    assert (shown, names["report"]["scores"]["j"]) == (2, 2 / 3)
