import gzip

import pytest

from baselines.core.errors import UserError
from baselines.core.reading import read_lines, read_text
from baselines.core.writing import staged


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
