"""Write the archive of tiny runs for a new format version. An archive that is committed is never replaced.

python -m pytest tests/stored/make.py
"""

import re
import shutil
import sys
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.run import FORMAT_VERSION, LOCK
from baselines.wsi.models import substitutes
from tests.cases import CASES
from tests.wsi import topics

STOPPED = {"bert_tagger": 55, "adagram": 2}  # runs that are also kept unfinished, and the step they stop at


def test_make_the_archive(case, stop_at, corpus_file, monkeypatch, tmp_path_factory):
    target, root = Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz"), Path("runs")
    assert not target.exists()
    monkeypatch.setattr(sys, "orig_argv", ["baselines", "train"])
    monkeypatch.setattr(substitutes, "common_nouns", lambda among: {word: word for word in topics.WORDS})
    for full in CASES:
        (settings, labelled), baseline = case(full), full.split("/")[1]
        run = workflows.train(*settings, device="cpu", precision="fp32", run_dir=root / baseline)
        shutil.copy(labelled, root)
        workflows.predict(run=run, input=labelled, precision="fp32", output=root / f"{baseline}.answers")
    workflows.export(run=root / "bert_tagger", output=root / "export")
    shutil.copy(corpus_file, root)
    for baseline, step in STOPPED.items():
        stop_at([step])
        with pytest.raises(workflows.Interrupted):
            workflows.train(*case(baseline)[0], run_dir=root / f"stopped-{baseline}")

    for file in [*root.glob("slovnet/model/*"), *root.rglob(LOCK)]:  # slovnet's weights are not ours
        file.unlink()
    here = re.escape(str(tmp_path_factory.getbasetemp()))
    for file in [*root.rglob("*.json"), *root.rglob("*.yaml")]:
        text = re.sub(rf"{here}/[^/\s\"]+", "/data", file.read_text(encoding="utf-8"))
        file.write_text(text, encoding="utf-8")
    shutil.make_archive(str(target).removesuffix(".tar.xz"), "xztar", root)
