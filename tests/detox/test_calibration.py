"""`votes scores=`: automatic scores against the verdicts, and the curves that a protocol then applies."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from baselines import workflows
from baselines.config.composition import configure
from baselines.core.errors import UserError
from baselines.core.evaluation import SavedEvaluation
from baselines.detox.protocol import Mera, Russe2022
from baselines.detox.scorers import curves
from baselines.detox.scorers.curves import FACTORS
from baselines.detox.verbs.votes import calibration
from baselines.detox.verbs.votes.intervals import auc
from tests.detox import world
from tests.detox.test_votes import write

SOURCES, REFERENCES = zip(*world.pairs(), strict=True)
CURVE = {"x": [0, 1], "y": [0.25, 0.5]}


def vote(verdicts, **columns):
    """One worker calls each item polite or not."""
    rows = [[n, "a", not good, *(own[n] for own in columns.values())] for n, good in enumerate(verdicts)]
    return write("votes.tsv", ["item", "worker", "vote", *columns], rows)


def save_curves(**records):
    Path("curves.json").write_text(json.dumps({"version": 1, "curves": records}))
    return "curves.json"


def test_a_table_of_scores_gives_a_curve_and_each_scores_agreement(command):
    rows = [[0, 0, "0,1", 9, "x"], [1, 1, "0,4", "NA", "y"], [2, 2, "50%", 7, ""], [3, 3, "0,9", 1, "4"]]
    write("scores.csv", ["", "Item", "STA", "my score", "note"], rows, ";")
    printed = command("votes", f"toxicity={vote([0, 1, 0, 1])}", "scores=scores.csv", "output=human.json")
    report = json.loads(Path("human.json").read_text())
    [curve] = curves.read_curves(Path("human.json")).values()
    assert curve(np.array([0, 0.1, 0.4, 0.5, 0.7, 0.9, 1])).tolist() == pytest.approx(
        [0, 0, 0.5, 0.5, 0.75, 1, 1]
    )
    found = [(own["automatic"], own["items"], own["auc"]) for own in report["agreement"]]
    assert found == [("sta", 4, 0.75), ("my_score", 3, 0)]
    assert "The curve for sta does no better than the raw score" in printed


@pytest.fixture
def simulated():
    """Three rewrites of each source, which are good with a chance of their score squared."""
    choose = np.random.default_rng(0)
    scores = choose.random(900).round(2)
    return scores, choose.random(900) < scores**2, [str(n // 3) for n in range(900)]


def test_cross_validation_holds_out_whole_sources(simulated):
    scores, is_good, sources = simulated
    folds = calibration.assign_folds(sources, 5)
    assert len(set(zip(sources, folds, strict=True))) == 300 and np.bincount(folds).tolist() == [180] * 5
    check = calibration.cross_validate(scores, is_good.astype(float), sources, 5)
    theirs = cross_val_predict(
        IsotonicRegression(out_of_bounds="clip"), scores, is_good, cv=PredefinedSplit(folds)
    )
    errors = check["squared_error"]
    assert (
        pytest.approx(np.mean((theirs - is_good) ** 2))
        == errors["curve"]
        < errors["raw"]
        < errors["constant"]
    )
    assert sum(own["items"] * own["mean_verdict"] for own in check["bins"]) == pytest.approx(is_good.sum())


def test_the_aucs_interval_is_near_the_bootstraps_and_copies_do_not_narrow_it(simulated):
    scores, is_good, sources = simulated
    area, interval = auc(*simulated)
    assert area == pytest.approx(roc_auc_score(is_good, scores))
    draws = np.random.default_rng(0).integers(900, size=(300, 900))
    areas = [auc(scores[drawn], is_good[drawn], ["one"] * 900)[0] for drawn in draws]
    assert interval == pytest.approx(np.quantile(areas, [0.025, 0.975]), abs=0.01)
    assert auc(np.tile(scores, 4), np.tile(is_good, 4), sources * 4)[1] == pytest.approx(interval)
    assert auc(np.ones(900), is_good, sources) == (0.5, None)


def test_verdicts_that_are_all_good_give_no_curve(caplog):
    write("scores.tsv", ["item", "sta"], [[0, 0.1], [1, 0.2]])
    report = workflows.votes(toxicity=vote([1, 1, 1]), scores="scores.tsv", output="human.json")
    assert (report["curves"], report["agreement"][0]["auc"]) == ({}, None)
    assert "sta gets no curve" in caplog.text and "no automatic scores for 1 item" in caplog.text
    with pytest.raises(UserError, match="has no calibration curves"):
        curves.read_curves(Path("human.json"))


def test_each_system_has_its_scores_by_name_or_in_a_column(command):
    good = {"A": 3, "B": 2, "C": 0}
    rows = [[system, n, "a", n >= count] for system, count in good.items() for n in range(3)]
    write("votes.tsv", ["system", "item", "worker", "vote"], rows)
    write("a.tsv", ["item", "sta"], [[n, 0.9] for n in range(3)])
    write("rest.tsv", ["team", "item", "sta"], [[s, n, good[s] / 4] for s in "BC" for n in range(3)])
    report = workflows.votes(toxicity="votes.tsv", scores=["a.tsv", "rest.tsv"])
    assert report["system_agreement"] == [{"automatic": "sta", "human": "sta", "systems": 3, "spearman": 1}]
    assert report["calibration"]["sta"]["folds"] == 3
    assert "Spearman" in command("votes", "toxicity=votes.tsv", "scores=[a.tsv,rest.tsv]")
    with pytest.raises(UserError, match="does not say which it scores"):
        workflows.votes(toxicity="votes.tsv", scores=shutil.copy("a.tsv", "d.tsv"))


def test_items_with_no_ids_are_matched_by_their_rewrites():
    write("votes.tsv", ["INPUT:neutral_comment", "ASSIGNMENT:worker_id", "OUTPUT:toxic"], ["xa0", "ya1"])
    write("scores.tsv", ["id", "prediction", "sta"], ["0y0", "1x1"])
    assert workflows.votes(toxicity="votes.tsv", scores="scores.tsv")["agreement"][0]["auc"] == 1


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (["item", "sta"], ["01", ["1", "inf"]], "line 3: sta is 'inf'"),
        (["item", "sta"], ["01", "00"], "line 3: the item '0' has another sta"),
        (["item", "sta"], ["51"], "no score for any item"),
        (["item", "note"], ["0x"], "no column of numbers"),
        (["item", "rewrite", "sta"], ["0y1", "1x0"], "another rewrite than the votes show for 2 items"),
    ],
)
def test_bad_scores_are_named(header, rows, message):
    with pytest.raises(UserError, match=message):
        workflows.votes(toxicity=vote([0, 1], rewrite="xy"), scores=write("scores.tsv", header, rows))


@pytest.mark.parametrize("protocol", ["russe2022", "mera"])
def test_evaluate_applies_the_curves_that_votes_fitted_on_its_scores(protocol, judges, pairs_file):
    world.write_curves(Path("mera.pkl"))
    outputs = [*REFERENCES[:5], *REFERENCES[:4:-1]]
    Path("out.txt").write_text("\n".join(outputs), encoding="utf-8")

    def evaluate(details, curves, **models):
        files = {"gold": pairs_file, "predictions": "out.txt", "details": details}
        workflows.evaluate(
            f"protocol={protocol}", task="detox", protocol=judges | models | {"curves": curves}, **files
        )
        return SavedEvaluation.open(Path(details))

    before = evaluate("before", "mera.pkl" if protocol == "mera" else None)
    rows = list(before.rows.values())
    raw = np.array([[row.get(f"raw_{factor}", row[factor]) for factor in FACTORS] for row in rows])
    is_good = (raw >= np.median(raw, axis=0)) & (np.arange(len(rows)) % 4 > 0)[:, None]
    table = [[n, "a", outputs[n], not sta, sim, fl] for n, (sta, sim, fl) in enumerate(is_good)]
    write("votes.tsv", ["item", "worker", "rewrite", "toxic", "is_match", "fluent"], table)
    files = dict.fromkeys(("toxicity", "meaning", "fluency"), "votes.tsv")
    report = workflows.votes(**files, scores="before", output="human.json")
    assert {own["automatic"] for own in report["agreement"]} == {*FACTORS, "j", "chrf", "chrf_multi"}

    after = evaluate("after", "human.json")
    fitted = [IsotonicRegression().fit_transform(x, y) for x, y in zip(raw.T, is_good.T, strict=True)]
    assert [after.scores[factor] for factor in FACTORS] == pytest.approx(is_good.mean(0))
    assert after.scores["j"] == pytest.approx(np.prod(fitted, axis=0).mean())
    assert after.signature != before.signature and "|calibration:" in after.signature
    assert workflows.votes(**files, scores="after/rows.jsonl")["curves"] == report["curves"]
    renamed = {"model": shutil.copytree(judges["sta"]["model"], Path("renamed").absolute())}
    assert evaluate("copy", "human.json", sta=renamed).scores == after.scores
    with pytest.raises(UserError, match=rf"curve for sta was fitted on the scores of {protocol}\|sta:sta"):
        evaluate("other", "human.json", sta=judges["fl"])
    evaluate("other", "mera.pkl" if protocol == "mera" else None, sta=judges["fl"])
    with pytest.raises(UserError, match="under one protocol"):
        workflows.votes(**files, scores=["other", "after"])


def test_a_factor_with_no_curve_is_scored_as_usual_and_a_bundle_carries_the_rest(
    judges, monkeypatch, tmp_path
):
    world.write_curves(theirs := tmp_path / "mera.pkl")
    monkeypatch.setattr(type(curves.SOURCE), "fetch", lambda *_: theirs)
    russe = Russe2022(
        "russe2022",
        **{k: v | {"revision": None} for k, v in judges.items()},
        metrics="sta,fl",
        curves=save_curves(fl=CURVE),
    )
    assert russe.copy_models(tmp_path / "bundle")["curves"] == "curves.json"
    assert (russe.curve_of("sta"), russe.variant.partition("@")[0]) == (None, "calibration:fl")
    assert curves.read_curves(Path("bundle/curves.json"))["fl"].y.tolist() == CURVE["y"]

    models = {factor: {"model": tmp_path, "revision": None} for factor in FACTORS}
    mera = Mera("human_benchmark", "curves.json", name="mera", **models)
    assert [len(curve.x) for curve in mera.load_curves().values()] == [9, 9, 2]
    assert mera.downloads() == [curves.SOURCE]
    sta, sim, fl = Mera("harness", "curves.json", name="mera", **models).load_curves().values()
    assert sta.y.tolist() == sim.y.tolist() != fl.y.tolist() == CURVE["y"]
    assert Mera("human_benchmark", "curves.json", name="mera", metrics="fl", **models).downloads() == []
    with pytest.raises(UserError, match="suit only protocol=mera"):
        Russe2022("russe2022", **models, curves=str(theirs)).load()


def test_a_run_gives_its_scores_and_takes_curves_even_if_it_is_older_than_they(refusal):
    run = workflows.train(task="detox", baseline="copy", dataset="sample", run_dir="run")
    workflows.evaluate(run=run, metrics="chrf")
    assert workflows.votes(toxicity=vote([0, 1] * 4), scores=run)["agreement"][0]["items"] == 8
    workflows.evaluate(run=run, metrics="chrf", split="test")
    assert "several evaluations" in refusal("votes", "toxicity=votes.tsv", "scores=run")
    stored = yaml.safe_load((run / "config.yaml").read_text())
    del stored["protocol"]["curves"]
    (run / "config.yaml").write_text(yaml.safe_dump(stored))
    config = configure("evaluate", ["run=run", "protocol.curves=human.json"])
    assert config["protocol"]["curves"] == str(Path("human.json").absolute())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,sta", "is not JSON"),
        ("[]", "has no calibration curves"),
        (json.dumps({"version": 2, "curves": {"sta": CURVE}}), "has version 2"),
        (json.dumps({"version": 1, "curves": {"style": CURVE}}), "a curve for 'style'"),
        *(
            (
                json.dumps({"version": 1, "curves": {"sta": CURVE | change}}),
                "the curve of sta needs two lists",
            )
            for change in ({"x": [1, 0]}, {"y": [0, 2]}, {"y": [0]}, {"x": [], "y": []}, {"x": [0, None]})
        ),
    ],
)
def test_bad_curves_are_named(text, message):
    Path("curves.json").write_text(text)
    with pytest.raises(UserError, match=message):
        curves.read_curves(Path("curves.json"))


def test_items_that_are_counted_from_1_are_not_paired_with_those_from_0():
    write("scores.tsv", ["item", "sta"], [[n, n / 10] for n in range(1, 5)])
    with pytest.raises(UserError, match="one from 0 and the other from 1"):
        workflows.votes(toxicity=vote([0, 1, 0, 1]), scores="scores.tsv")
