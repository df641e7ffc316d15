"""The real sets and the organisers' outputs, against figures that were made apart from this code."""

import json

import pytest

from baselines import workflows
from baselines.core.downloads.sources import data_folder
from baselines.detox.comments import pairs
from baselines.detox.datasets import RUSSE, ParaDetox, RuDetox, RusseDetox, russe_source
from baselines.detox.protocol import Mera
from baselines.detox.scorers import curves
from tests.runs import present

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def russe():
    for split in RusseDetox.splits:
        present(russe_source(split).location)
    return {split: RusseDetox("russe_detox").read(split) for split in RusseDetox.splits}


def texts(examples):
    return [comment.text for comment in examples.inputs]


def test_russes_train_has_its_pairs_and_no_dev_or_test_comment(russe):
    assert [len(part.inputs) for part in russe.values()] == [6948, 800, 875]
    assert len(list(pairs(russe["train"]))) == 11090
    seen = {text.lower() for pair in pairs(russe["train"]) for text in pair}
    assert not seen & {text.lower() for text in texts(russe["dev"]) + texts(russe["test"])}


def test_meras_test_set_is_russes_dev_set(russe):
    present(RuDetox.source.location)
    mera = RuDetox("rudetox").read("test")
    assert texts(mera) == texts(russe["dev"])
    assert len({comment.instruction for comment in mera.inputs}) == 8


def test_paradetoxs_splits_share_no_comment():
    present(ParaDetox.source.location)
    train, dev, test = (set(texts(ParaDetox("paradetox").read(split))) for split in ParaDetox.splits)
    assert dev and test and not (train & dev or train & test or dev & test)


@pytest.mark.parametrize(
    ("name", "scores"),
    [("t5_base_10000", [0.579040, 0.736180]), ("delete", [0.524504, 0.675421]), (None, [0.548901, 0.695796])],
)
def test_both_chrfs_match_to_six_places(russe, name, scores):
    outputs = data_folder() / RUSSE[0] / "data" / "output"
    system = {"predictions": present(outputs / f"{name}_dev.txt")} if name else {"baseline": "copy"}
    ours = workflows.evaluate(task="detox", metrics="chrf", **system)["scores"]
    assert [round(ours[name], 6) for name in ("chrf", "chrf_multi")] == scores


def test_meras_curves_have_the_expected_knots():
    expected = json.loads(
        present(data_folder().parent / "expected" / "mera-calibration-knots.json").read_text()
    )
    ours = curves.read_curves(present(curves.SOURCE.location))
    for name, theirs in zip(curves.FACTORS, ("style", "content", "fluency"), strict=True):
        assert ours[name].x.tolist() == expected[theirs]["x"]
        assert ours[name].y.tolist() == expected[theirs]["y"]


def test_meras_curves_are_known_in_a_bundles_copy_too(tmp_path):
    theirs = curves.read_curves(present(curves.SOURCE.location))
    (copy := tmp_path / "curves.json").write_text(json.dumps(curves.document(theirs)))
    models = {factor: {"model": tmp_path, "revision": None} for factor in curves.FACTORS}
    used = Mera("harness", str(copy), name="mera", **models).load_curves()
    assert [curve.y.tolist() for curve in used.values()] == [theirs["sta"].y.tolist()] * 3
