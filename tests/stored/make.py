"""Archive a tiny run of every baseline, as a release writes it. A committed archive is never replaced.

In a checkout of that release: RELEASE=<its commit> python -m pytest tests/stored/make.py
"""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.run import LOCK
from baselines.ner.models.cnn_tagger.network import Network
from baselines.wsi.models import substitutes
from tests.cases import CASES
from tests.wsi import topics

STOPPED = {"ner/bert_tagger": 55, "wsi/adagram": 2}  # also kept unfinished, at this step
EXPORTS = {"native": {}, "fp32": {"format": "onnx"}, "int8": {"format": "onnx", "precision": "int8"}}


def test_make_the_archive(case, stop_at, corpus_file, kb_file, monkeypatch, tmp_path_factory):
    target, root = Path(__file__).with_name(f"{os.environ['RELEASE']}.tar.xz"), Path("runs")
    assert not target.exists()
    monkeypatch.setattr(sys, "orig_argv", ["baselines", "train"])
    monkeypatch.setattr(substitutes, "common_nouns", lambda among: {word: word for word in topics.WORDS})
    build = Network.__init__

    def with_empty_table(network, *sizes, **keys):  # a hashed table's random rows would take 6 MB
        build(network, *sizes, **keys)
        network.spellings.weight.data.zero_()

    monkeypatch.setattr(Network, "__init__", with_empty_table)
    for name in CASES:
        settings, labelled = case(name)
        run = workflows.train(*settings, device="cpu", precision="fp32", run_dir=root / name)
        shutil.copy(labelled, run.parent)
        workflows.predict(run=run, input=labelled, precision="fp32", output=f"{run}.answers")
    for name, settings in EXPORTS.items():
        export = workflows.export(
            run=root / "ner/bert_tagger", output=root / f"ner/export-{name}", **settings
        )
        workflows.predict(run=export, input=root / "ner/names.jsonl", output=f"{export}.answers")
    posts = root / "linking/posts.jsonl"
    workflows.bundle(
        task="linking", baseline="exact_match", gold=posts, kb=kb_file, output=root / "bundle.zip"
    )
    workflows.reproduce(
        "segmentation-sample", record=True, results=root / "results", cost=False, run_dir="kept"
    )
    shutil.copy(corpus_file, root / "wsi")
    for name, step in STOPPED.items():
        stop_at([step])
        with pytest.raises(workflows.Interrupted):
            workflows.train(*case(name)[0], run_dir=root / f"{name}-stopped")

    for file in [*root.glob("*/slovnet/model/*"), *root.rglob(LOCK)]:  # slovnet's weights are not ours
        file.unlink()
    here = "|".join(
        re.escape(str(path)) for path in (tmp_path_factory.getbasetemp(), Path(__file__).parents[2])
    )
    for file in [*root.rglob("*.json"), *root.rglob("*.yaml"), *root.rglob("*.md")]:
        text = re.sub(rf"({here})/[^/\s\"]+", "/data", file.read_text(encoding="utf-8"))
        file.write_text(text, encoding="utf-8")
    shutil.make_archive(str(target).removesuffix(".tar.xz"), "xztar", root)
