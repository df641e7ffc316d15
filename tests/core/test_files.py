import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from baselines.core.errors import UserError
from baselines.core.reading import read_lines, read_text
from baselines.core.writing import staged, write_text

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.txt.GZ", gzip.compress)])
def test_text_keeps_its_line_ends_and_loses_its_mark(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack("\ufeffда\r\nнет".encode()))
    assert read_text(tmp_path / name) == "да\r\nнет"


def test_another_encoding_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("да", encoding="cp1251")
    with pytest.raises(UserError, match=r"a\.txt is not UTF-8"):
        read_text(tmp_path / "a.txt")


def test_lines_keep_their_numbers(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("a\u2028b\r\n\r\nc".encode())
    assert list(read_lines(path)) == [(f"{path}, line 1", "a\u2028b"), (f"{path}, line 3", "c")]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), staged(path) as draft:
        draft.write_text("new")
        raise OSError("full")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_writing_a_folder_keeps_its_other_files(tmp_path):
    (tmp_path / "mine").write_text("kept")
    with staged(tmp_path) as draft:
        draft.mkdir()
        (draft / "ours").write_text("added")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"mine": "kept", "ours": "added"}


WRITER = """
import pathlib, sys
from baselines.core.writing import staged
with staged(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(flush=True)
    sys.stdin.read()
"""


def test_the_next_write_removes_a_killed_commands_draft_but_not_a_live_one(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "theirs.txt"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        write_text(tmp_path / "ours.txt", "first")
        assert [file.read_text() for file in tmp_path.glob(".partial-*/theirs.txt")] == ["half"]
        writer.kill()
    (tmp_path / ".partial-download").mkdir()  # another program's
    write_text(tmp_path / "ours.txt", "second")
    assert {file.name for file in tmp_path.iterdir()} == {"ours.txt", ".partial-download"}
