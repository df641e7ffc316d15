"""Input past a limit is refused within seconds, in a process whose memory is capped."""

import bz2
import gzip
import lzma
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.reading import MAX_LINE_CHARACTERS, MAX_UNPACKED_BYTES, read_text
from baselines.core.records import MAX_NESTING, read_jsonl

pytestmark = pytest.mark.slow

CAP_BYTES, CAP_SECONDS = 700_000_000, 20  # of processor time, which a busy machine does not stretch
CAPPED = (
    f"import resource as r; r.setrlimit(r.RLIMIT_AS, ({CAP_BYTES},) * 2); "
    f"r.setrlimit(r.RLIMIT_CPU, ({CAP_SECONDS},) * 2); from baselines.cli import main; main()"
)
BLOCK = b"\n" * 10_000_000
BLOCKS = MAX_UNPACKED_BYTES // len(BLOCK) + 1


def endless_line(path):
    with path.open("wb") as file:
        file.truncate(100 * MAX_LINE_CHARACTERS)  # sparse


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a", "w") as file,
    ):
        for _ in range(BLOCKS):
            file.write(BLOCK)


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.txt", endless_line, "a.txt, line 1: the line is over the limit"),
        ("a.json", lambda path: path.write_text("[" * 10_000_000), "nested over the limit"),
        ("a.txt.gz", lambda path: path.write_bytes(gzip.compress(BLOCK) * BLOCKS), "unpacks to over"),
        ("a.txt.xz", lambda path: path.write_bytes(lzma.compress(BLOCK) * BLOCKS), "unpacks to over"),
        ("a.txt.bz2", lambda path: path.write_bytes(bz2.compress(BLOCK) * BLOCKS), "unpacks to over"),
        ("a.zip", zip_bomb, "unpacks to over"),
    ],
    ids=lambda value: value if str(value).startswith("a.") else "",
)
def test_past_a_limit(name, make, message):
    make(Path(name))
    arguments = ["evaluate", "task=detox", "dataset=sample", "metrics=chrf", f"predictions={name}"]
    result = subprocess.run([sys.executable, "-c", CAPPED, *arguments], capture_output=True, text=True)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_the_limit_on_nesting_is_the_one_stated():
    def read(depth):
        Path("a.jsonl").write_text('{"a":' * depth + '"[{"' + "}" * depth)
        return list(read_jsonl(Path("a.jsonl")))

    assert len(read(MAX_NESTING)) == 1
    with pytest.raises(UserError, match="line 1: brackets are nested over the limit of 100"):
        read(MAX_NESTING + 1)


def test_a_zip_is_read_and_never_unpacked(tmp_path):
    (tmp_path / "inner").mkdir()
    with zipfile.ZipFile("inner/a.zip", "w") as archive:
        archive.writestr("../escaped.txt", "text")
    assert read_text(Path("inner/a.zip")) == "text"
    assert [path.name for path in tmp_path.rglob("*.*")] == ["a.zip"]


def test_a_zip_that_would_unpack_all_at_once_is_refused():
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", "text")
    with pytest.raises(UserError, match="Deflate"):
        read_text(Path("a.zip"))


def test_a_submission_is_only_data():
    comments = [
        "${oc.env:HOME}",
        "!!python/object/apply:os.getcwd []",
        "{{ 7 * 7 }} %s {0}",
        "_target_: os.getcwd",
    ]
    Path("a.txt").write_text("\n".join(comments))
    assert list(workflows.predict(task="detox", baseline="copy", input="a.txt").values()) == comments
