import json
import shutil
import tarfile
from pathlib import Path

import pytest

from baselines.corpora.natasha import in_natasha
from baselines.ner.models import slovnet as tagger
from baselines.parsing.models import slovnet as parser
from tests import tiny
from tests.servers import serving


def unpacked(name, tmp_path_factory, slovnets):
    """slovnet's weights are not ours, so the archives lack them."""
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    for run, module in slovnets.items():
        for file, path in module.FILES.items():
            shutil.copy(in_natasha(path), folder / run / "model" / file)
    return folder


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """The runs that commit 70c301a wrote."""
    return unpacked("format-1", tmp_path_factory, {"slovnet": tagger})


@pytest.fixture(scope="session")
def stored_fc46880(tmp_path_factory):
    return unpacked("fc46880", tmp_path_factory, {"ner/slovnet": tagger, "parsing/slovnet": parser})


@pytest.fixture
def opening(stored):
    """Give the overrides that open a baseline's stored run."""
    spans = {record["text"]: record["spans"] for record in tiny.read_jsonl(stored / "names.jsonl")}
    with serving(lambda method, path, body: (200, json.dumps(spans.get(body.decode(), [])).encode())) as url:

        def overrides(name, root=stored):
            return [
                f"run={root / name}",
                "device=cpu",
                *[f"baseline.url={url}"] * (Path(name).name == "http"),
            ]

        yield overrides
