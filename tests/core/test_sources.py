import hashlib
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest

from baselines.core import reading
from baselines.core.downloads import retrying, sources
from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError
from tests.servers import serving


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


FILE = Remote("owner/repo", "abc", "data/a.txt", sha256("text"))
FOLDER = Remote("owner/repo", "abc", "data", sha256(f"{sha256('text')}  set/a.txt\n"), ("set/*.txt",))


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """Stand in for GitHub on loopback, and give the folder that is served."""
    folder = tmp_path / "served"
    (folder / "abc/data").mkdir(parents=True)
    (folder / "abc/data/a.txt").write_text("text")
    with zipfile.ZipFile(folder / "abc.zip", "w") as archive:
        for name in ("data/set/a.txt", "data/set/unread.csv", "other/set/b.txt", "data/../../set/c.txt"):
            archive.writestr(f"repo-abc/{name}", "text")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        base = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(sources, "FILE_URL", base + "/{commit}/{path}")
        monkeypatch.setattr(sources, "ARCHIVE_URL", base + "/{commit}.zip")
        monkeypatch.setenv("BASELINES_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that a download would have slept."""
    monkeypatch.setattr(retrying, "time", SimpleNamespace(sleep=(seconds := []).append))
    return seconds


def files_under(folder):
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once(served, tmp_path):
    assert FILE.fetch() == tmp_path / "data/owner/repo/data/a.txt"
    (served / "abc/data/a.txt").unlink()
    assert FILE.fetch().read_text() == "text"


def test_an_archive_gives_only_the_files_that_we_read(tmp_path):
    FOLDER.fetch()
    assert files_under(tmp_path / "data") == ["owner/repo/data/set/a.txt"]


@pytest.mark.parametrize("source", [FILE, FOLDER])
@pytest.mark.parametrize("fault", [{"sha256": sha256("other")}, {"commit": "absent"}])
def test_a_failed_download_leaves_nothing(source, fault, tmp_path):
    with pytest.raises(UserError, match="Could not download"):
        replace(source, **fault).fetch()
    assert files_under(tmp_path / "data") == []


def test_a_changed_copy_is_refused_and_left_alone():
    changed = FOLDER.fetch() / "set/a.txt"
    changed.write_text("edited")
    with pytest.raises(UserError, match="wrong SHA-256"):
        FOLDER.fetch()
    assert changed.read_text() == "edited"


@pytest.mark.parametrize(("source", "key"), [(FILE, "FILE_URL"), (FOLDER, "ARCHIVE_URL")])
def test_a_cut_download_leaves_nothing(source, key, monkeypatch, tmp_path):
    with serving(lambda method, path, body: (200, b"te", {"Content-Length": 4})) as url:
        monkeypatch.setattr(sources, key, url)
        with pytest.raises(UserError, match=r"Could not download.*IncompleteRead"):
            source.fetch()
    assert files_under(tmp_path / "data") == []


def test_an_archive_past_the_limit_is_not_unpacked(monkeypatch, tmp_path):
    monkeypatch.setattr(reading, "MAX_UNPACKED_BYTES", 3)
    with pytest.raises(UserError, match="unpacks to over the limit"):
        FOLDER.fetch()
    assert files_under(tmp_path / "data") == []


@pytest.mark.parametrize(("source", "key"), [(FILE, "FILE_URL"), (FOLDER, "ARCHIVE_URL")])
def test_a_busy_server_and_a_cut_download_are_tried_again(source, key, served, pauses, monkeypatch):
    whole = (served / ("abc.zip" if source.patterns else "abc/data/a.txt")).read_bytes()
    cut = (200, whole[:2], {"Content-Length": len(whole)})
    answers = iter([(429, b"", {"Retry-After": 86400}), (503, b""), cut, (200, whole)])
    with serving(lambda *_: next(answers)) as url:
        monkeypatch.setattr(sources, key, url)
        assert source.digest(source.fetch()) == source.sha256
    assert pauses == [120, 2, 4]


def test_an_absent_file_is_not_asked_for_again(pauses):
    with pytest.raises(UserError, match="404"):
        replace(FILE, commit="absent").fetch()
    assert pauses == []


def test_a_download_is_as_readable_as_any_new_file(tmp_path):
    (usual := tmp_path / "usual").touch()
    assert FILE.fetch().stat().st_mode == usual.stat().st_mode != 0o100600
