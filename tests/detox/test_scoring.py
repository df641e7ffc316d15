import os
import pickle
import random
import shutil
from pathlib import Path

import pytest
import sacrebleu
import torch
import transformers

from baselines import workflows
from baselines.config.composition import configure
from baselines.core.downloads.sources import cache_folder
from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.corpora.vectors.packed_arrays import unpacked
from baselines.detox.comments import Comment
from baselines.detox.metric import Chrf, organisers_chrf
from baselines.detox.scorers import judge, reading
from baselines.detox.scorers.curves import read_curves
from tests.detox import world

SOURCES, REFERENCES = zip(*world.pairs(), strict=True)
OUTPUTS = ["", SOURCES[1], "замок " * 600, "поезд", "поезд", *REFERENCES[5:]]


@pytest.fixture
def score(judges, pairs_file, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def run(*overrides, outputs=OUTPUTS, **models):
        Path("out.txt").write_text("".join(f" {line}\n" for line in outputs), encoding="utf-8")
        files = {"gold": pairs_file, "predictions": "out.txt"}
        return workflows.evaluate(*overrides, task="detox", device="cpu", protocol=judges | models, **files)

    return run


@pytest.fixture
def texts_read(monkeypatch):
    seen, encode = [], reading.encode
    monkeypatch.setattr(reading, "encode", lambda *given: seen.extend(given[2]) or encode(*given))
    return seen


def one_by_one(folder, *sides, vectors=False):
    kind = transformers.AutoModel if vectors else transformers.AutoModelForSequenceClassification
    model, tokenizer = kind.from_pretrained(folder), transformers.AutoTokenizer.from_pretrained(folder)
    options = {"truncation": True, "max_length": 512, "return_tensors": "pt"}
    with torch.no_grad():
        rows = [
            model(**tokenizer(*([text] for text in texts), **options)) for texts in zip(*sides, strict=True)
        ]
    return torch.cat([row.pooler_output if vectors else row.logits for row in rows])


def means(sta, sim, fl):
    scores = {"sta": sta, "sim": sim, "fl": fl, "j": sta * sim * fl}
    return pytest.approx({name: float(values.mean()) for name, values in scores.items()}, abs=1e-5)


def test_chrf_multi_is_sacrebleus_on_random_short_texts():
    choose = random.Random(0)
    for _ in range(200):
        texts = ["".join(choose.choices("аб ", k=choose.randrange(1, 12))) for _ in range(9)]
        outputs, references = texts[:3], [texts[3:6], texts[6:]]
        gold = dict(zip("abc", zip(*references, strict=True), strict=True))
        rows = Chrf().statistics(
            Examples([Comment(id, "") for id in gold], gold), dict(zip(gold, outputs, strict=True))
        )
        theirs = sacrebleu.CHRF().corpus_score(outputs, references).score / 100
        assert Chrf().summarize(rows.values())["chrf_multi"] == pytest.approx(theirs)


def test_chrf_multi_is_sacrebleus_corpus_score():
    gold = {"0": ("кот спит", "кошка спит дома"), "1": ("идёт дождь",), "2": ("да",)}
    outputs = {"0": "кошка спит", "1": "дождь идёт", "2": ""}
    rows = Chrf().statistics(Examples([Comment(id, "") for id in gold], gold), outputs)
    references = [["кот спит", "идёт дождь", "да"], ["кошка спит дома", None, None]]
    theirs = sacrebleu.CHRF().corpus_score(list(outputs.values()), references).score / 100
    assert Chrf().summarize(rows.values())["chrf_multi"] == pytest.approx(theirs)


def test_the_organisers_chrf_glues_the_references():
    assert organisers_chrf("абв где", ["аб", "вгд е"]) == 1
    assert organisers_chrf("а", ["аб"]) == pytest.approx(10 * 1 * 0.5 / (9 * 1 + 0.5) / 6)


def test_russe2022_follows_its_formulas(score, judges):
    sta, sim, fl = (judges[factor]["model"] for factor in ("sta", "sim", "fl"))
    cosine = torch.cosine_similarity(*(one_by_one(sim, side, vectors=True) for side in (SOURCES, OUTPUTS)))
    before, after = (one_by_one(fl, side).softmax(1)[:, 1] for side in (SOURCES, OUTPUTS))
    assert (after > before).any() and (after < before).any()
    assert score("metrics=j")["scores"] == means(
        0.9 * one_by_one(sta, OUTPUTS).softmax(1)[:, 0] + 0.1,
        (1.5 * cosine - 0.5).clamp(0, 1),
        (1 + 1.15 * (after - before).clamp(max=0)).clamp(0, 1),
    )


@pytest.mark.parametrize(
    ("named", "order"), [({"calibration": "human_benchmark"}, (0, 1, 2)), ({}, (0, 0, 0))]
)
def test_mera_follows_its_curves_and_by_default_its_submission_scorer(score, judges, named, order):
    curves = world.write_curves(Path("curves.pkl"))
    raw = [
        one_by_one(judges["sta"]["model"], OUTPUTS).softmax(1)[:, 0],
        one_by_one(judges["sim"]["model"], SOURCES, OUTPUTS).softmax(1)[:, 1],
        one_by_one(judges["fl"]["model"], OUTPUTS).softmax(1)[:, 1],
    ]
    report = score("protocol=mera", "metrics=j", curves="curves.pkl", **named)
    assert report["scores"] == means(*(curves[n].predict(p.numpy()) for n, p in zip(order, raw, strict=True)))
    assert f"|mera|calibration:{named.get('calibration', 'harness')}@" in report["signature"]


def test_a_paraphrase_model_with_one_logit_takes_a_sigmoid(score, tmp_path):
    curve, folder = world.write_curves(Path("curves.pkl"))[0], world.judge(tmp_path / "one", 0, num_labels=1)
    scores = score("protocol=mera", "metrics=sim", curves="curves.pkl", sim={"model": folder})["scores"]
    expected = curve.predict(one_by_one(folder, SOURCES, OUTPUTS).sigmoid().numpy()).mean()
    assert scores == pytest.approx({"sim": expected}, abs=1e-5)


def test_reading_curves_runs_no_code():
    class Folder:
        def __reduce__(self):
            return os.mkdir, ("made",)

    Path("curves.pkl").write_bytes(pickle.dumps(Folder()))
    with pytest.raises(UserError, match="does not hold three isotonic curves"):
        read_curves(Path("curves.pkl"))
    assert not Path("made").exists()


def test_each_distinct_text_is_read_once_and_the_sources_only_for_the_first_file(score, texts_read):
    first = score("metrics=sim")
    assert sorted(texts_read) == sorted({*SOURCES, *map(str.strip, OUTPUTS)})
    texts_read.clear()
    assert score("metrics=sim") == first
    assert set(texts_read) == set(map(str.strip, OUTPUTS)) - set(SOURCES)


def test_a_model_that_is_trained_anew_gets_a_new_cache_and_signature(score, tmp_path):
    first = score("metrics=fl", fl={"model": world.judge(tmp_path / "fl", 1)})
    second = score("metrics=fl", fl={"model": world.judge(tmp_path / "fl", 2)})
    assert first["signature"] != second["signature"]
    shutil.rmtree(cache_folder("scores"))
    assert score("metrics=fl", fl={"model": tmp_path / "fl"}) == second


def test_a_damaged_or_unwritable_cache_changes_no_score(score, monkeypatch):
    first = score("metrics=sim")
    [path] = cache_folder("scores").iterdir()
    path.write_bytes(path.read_bytes()[:200])
    assert score("metrics=sim") == first
    assert len(unpacked(path.read_bytes())) == len(SOURCES)
    monkeypatch.setattr(judge, "cache_folder", lambda kind: path / "under a file")
    assert score("metrics=sim") == first


def test_only_the_named_metrics_load_their_models(score):
    report = score("metrics=[sim,chrf]", sta={"model": "./absent"})
    assert list(report["scores"]) == ["sim", "chrf", "chrf_multi"]
    assert "|russe2022|sim:sim" in report["signature"] and "sta:" not in report["signature"]
    with pytest.raises(UserError, match=r"(?s)no such folder.*protocol\.sta\.model=.*make scorers"):
        score(sta={"model": "./absent"})


def test_comments_with_no_references_get_j_but_no_chrf(judges):
    Path("comments.txt").write_text("\n".join(SOURCES), encoding="utf-8")
    scores = workflows.evaluate(task="detox", baseline="copy", gold="comments.txt", protocol=judges)["scores"]
    assert list(scores) == ["sta", "sim", "fl", "j"]
    assert [scores["sim"], scores["fl"], scores["j"]] == pytest.approx([1, 1, scores["sta"]])


def test_a_model_that_would_give_random_scores_is_refused(score, bert, tmp_path):
    with pytest.raises(UserError, match="lacks weights"):
        score("metrics=sta", sta={"model": bert})
    with pytest.raises(UserError, match="no trained pooler"):
        score("metrics=sim", sim={"model": bert})
    with pytest.raises(UserError, match="Name a model that has two labels"):
        score("metrics=fl", fl={"model": world.judge(tmp_path / "three", 0, num_labels=3)})


def test_rudetox_is_scored_as_mera_scores_it_unless_a_protocol_is_named():
    def protocol(*settings):
        return configure("evaluate", settings)["protocol"]["name"]

    run = f"run={workflows.train(task='detox', baseline='copy', dataset='sample')}"
    for system in ("task=detox", "experiment=detox-copy", run):
        assert protocol(system) == "russe2022"
        assert protocol(system, "dataset=rudetox") == "mera"
        assert protocol(system, "dataset=rudetox", "protocol=russe2022") == "russe2022"
    assert protocol("experiment=detox-sim-labse", "dataset=rudetox") == "russe2022"
