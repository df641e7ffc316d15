import json
import shutil
import tarfile
from pathlib import Path

import pytest

from baselines.corpora.navec import in_natasha
from baselines.ner.models import slovnet
from tests import tiny
from tests.servers import serving


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """The runs of format 1, as an earlier release wrote them."""
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    for name, path in slovnet.FILES.items():
        shutil.copy(in_natasha(path, "This test"), folder / "slovnet/model" / name)
    return folder


@pytest.fixture
def opening(stored):
    """Give the overrides that open a baseline's stored run."""
    spans = {record["text"]: record["spans"] for record in tiny.read_jsonl(stored / "names.jsonl")}
    with serving(lambda method, path, body: (200, json.dumps(spans.get(body.decode(), [])).encode())) as url:
        yield lambda name: [f"run={stored / name}", "device=cpu", *[f"baseline.url={url}"] * (name == "http")]
