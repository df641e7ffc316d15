import copy
import json
import lzma
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import digamma, expit, log_expit, softmax

import baselines
from baselines import workflows
from baselines.config.composition import configure
from baselines.corpora.corpus import LINE_END, load_corpus
from baselines.wsi.models.adagram import numba_step, refitting, torch_step
from baselines.wsi.models.adagram.model import LEARNED, SenseModel
from tests import runs
from tests.wsi import topics

pytestmark = pytest.mark.slow

WINDOW, ALPHA, RATE = 3, 0.3, 0.05


def corpus_of(source, **options):
    return load_corpus(str(source), **{"lemmas": False, "min_count": 1, "max_words": None} | options)


@pytest.fixture
def model(corpus_file):
    """As if halfway through training, with several senses alive."""
    torch.manual_seed(0)
    corpus = corpus_of(corpus_file)
    counts = torch.from_numpy(corpus.counts)
    model = SenseModel.start(corpus, counts, 4, ALPHA, live=1, epochs=0, vector_size=8)
    p = model.parameters
    p.senses.normal_(0, 0.5)
    p.nodes.normal_(0, 0.5)
    p.counts.copy_(p.frequencies[:, None] * torch.rand(p.counts.shape).softmax(-1))
    model.kept = torch.rand(len(counts)).double()
    return model


def by_the_equations(p, tokens):
    """Bartunov et al. (2016), with no thought for speed."""
    u, v, n = (getattr(p, name).double().numpy().copy() for name in LEARNED)
    senses, total = range(u.shape[1]), 0
    lines = np.cumsum(np.array(tokens) == LINE_END)
    for i, w in enumerate(tokens):
        if w == LINE_END:
            continue
        window = [
            y
            for j, y in enumerate(tokens)
            if 0 < abs(i - j) <= WINDOW and lines[i] == lines[j] and y != LINE_END
        ]
        turns = [
            (m, s) for y in window for m, s in zip(p.paths[y].tolist(), p.signs[y].tolist(), strict=True) if s
        ]
        a, b = 1 + n[w], np.array([ALPHA + n[w, k + 1 :].sum() for k in senses])
        log_pi = [
            (digamma(a[k]) - digamma(a[k] + b[k]) if k < senses[-1] else 0)
            + sum(digamma(b[r]) - digamma(a[r] + b[r]) for r in range(k))
            for k in senses
        ]
        log_p = np.array([sum(log_expit(s * u[w, k] @ v[m]) for m, s in turns) for k in senses])
        gamma = softmax(log_pi + log_p)
        old_u, old_v = u.copy(), v.copy()
        for k in (k for k in senses if gamma[k] >= 1e-10):
            for m, s in turns:
                slope = RATE * gamma[k] * s * expit(-s * old_u[w, k] @ old_v[m])
                u[w, k] += slope * old_v[m]
                v[m] += slope * old_u[w, k]
        n[w] = (1 - RATE) * n[w] + RATE * p.frequencies[w].item() * gamma
        total += gamma @ log_p
    return {"senses": u, "nodes": v, "counts": n}, total


@pytest.mark.parametrize(
    ("step", "device"),
    [(numba_step, "cpu"), (torch_step, "cpu"), pytest.param(torch_step, "cuda", marks=runs.CUDA)],
)
def test_a_step_follows_the_equations(step, device, model, corpus_file):
    tokens = [*corpus_of(corpus_file).tokens[:60].tolist(), LINE_END, 3, LINE_END, 4, 4]
    expected, likelihood = by_the_equations(model.parameters, tokens)
    p = model.parameters.to(torch.device(device))
    found = step.learn(p, torch.tensor(tokens, dtype=torch.int32, device=device), WINDOW, ALPHA, RATE, 1)
    assert found == pytest.approx(likelihood, rel=1e-4)
    for name in LEARNED:
        np.testing.assert_allclose(getattr(p, name).cpu(), expected[name], rtol=1e-3, atol=1e-4)


def test_a_batch_takes_the_steps_of_its_tokens_together(model, corpus_file):
    """At a small rate, their order hardly matters."""
    tokens, moves = torch.tensor(corpus_of(corpus_file).tokens[:12]), []
    for step, width in ((numba_step, 1), (numba_step, 2), (torch_step, 12)):
        p = copy.deepcopy(model.parameters)
        step.learn(p, tokens, WINDOW, ALPHA, 1e-4, width)
        moves.append([getattr(p, name) - getattr(model.parameters, name) for name in LEARNED])
    for expected, *others in zip(*moves, strict=True):
        assert all((other - expected).norm() < 0.02 * expected.norm() for other in others)


def test_a_context_gets_the_likeliest_sense_that_exists(model):
    p, found = model.parameters, set()
    p.counts[0] = torch.tensor([6000, 3000, 1000, 0])
    for context in torch.randint(len(model.words), (50, 4)).tolist():
        turns = [(p.nodes[m], s) for y in context for m, s in zip(p.paths[y], p.signs[y], strict=True) if s]
        likelihoods = [sum(log_expit(float(s * u @ v)) for v, s in turns) for u in p.senses[0, :3]]
        found.add(model.disambiguate(0, context))
        assert model.disambiguate(0, context) == np.argmax(np.log([0.6, 0.3, 0.1]) + likelihoods)
    assert len(found) > 1
    assert model.disambiguate(0, []) == 0


def random_contexts(model, count):
    return [(row[:3], row[3:]) for row in torch.randint(1, len(model.words), (count, 6)).tolist()]


def test_refitting_uses_the_models_likelihood_and_its_derivatives(model):
    p, contexts = model.parameters, random_contexts(model, 5)
    nearness = 1 / (1 + torch.arange(3).repeat(2) / refitting.HALF_WEIGHT_DISTANCE)

    def plain(u):
        words = torch.tensor([left + right for left, right in contexts])
        turns = torch.nn.functional.logsigmoid(p.signs[words] * (p.nodes[p.paths[words]].double() @ u))
        weights = model.kept[words] * nearness
        return 8 * (weights * (turns * p.signs[words].abs()).sum(-1)).sum(-1) / weights.sum(-1)

    likelihood, u = refitting.Likelihood(model, 0, contexts), p.senses[0, 0].double()
    hessian = torch.autograd.functional.hessian(lambda u: plain(u).sum(), u)
    np.testing.assert_allclose(likelihood(u.numpy()), plain(u), rtol=1e-5)
    np.testing.assert_allclose(likelihood.gradients(u.numpy()), torch.func.jacrev(plain)(u), atol=1e-5)
    np.testing.assert_allclose(likelihood.curvature(u.numpy()), -hessian / 40, atol=1e-5)


def test_a_held_out_likelihood_is_near_that_of_fitting_without_the_context(model):
    likelihood, centre = refitting.Likelihood(model, 0, random_contexts(model, 10)), np.zeros(8)

    def fitted(posteriors):
        vector = centre
        for _ in range(10):
            vector = refitting.Newton(likelihood, vector).step(vector, centre, posteriors)
        return vector

    whole = fitted(np.ones(10))
    exact = np.array([likelihood(fitted(others))[row] for row, others in enumerate(1 - np.eye(10))])
    found = refitting.Newton(likelihood, whole).held_out(whole, np.ones(10))
    assert np.abs(found - exact).sum() < 0.2 * np.abs(likelihood(whole) - exact).sum()


@pytest.mark.parametrize(("full", "used"), [(0, [0, 2]), (20, [0, 2]), (20, [1])])
def test_a_refit_ignores_order_and_unused_senses_and_takes_empty_contexts(full, used, model):
    model.parameters.counts[0] = torch.tensor([5000 * (k in used) for k in range(4)])
    contexts = [*random_contexts(model, full), *[([], [])] * 6, ([0], [])]
    fit, reverse = refitting.refit(model, 0, contexts), refitting.refit(model, 0, contexts[::-1])
    assert (fit.labels, fit.shares) == (reverse.labels[::-1], reverse.shares)
    assert set(fit.labels) <= fit.shares.keys() == set(used) and sum(fit.shares.values()) == pytest.approx(1)


def test_refitting_parts_senses_that_the_corpus_nearly_merged(adagram_run, contexts_file):
    run = Path(shutil.copytree(adagram_run, "run"))
    model = SenseModel.load(run / "model", 1)
    own = [model.numbers[word] for word in topics.AMBIGUOUS]
    senses = model.parameters.senses
    senses[own] = senses[own].lerp(senses[own].mean(1, keepdim=True), 0.97)
    model.parameters.counts[own] = torch.tensor([950.0, 50.0]).double()
    model.save(run / "model")
    assert workflows.evaluate("baseline.refit=false", run=run, gold=contexts_file)["scores"]["ari"] == 0
    assert workflows.evaluate(run=run, gold=contexts_file)["scores"]["ari"] > 0.95


def test_a_run_without_subsampling_chances_cannot_refit(adagram_run, contexts_file, refusal):
    run = Path(shutil.copytree(adagram_run, "run"))
    model = SenseModel.load(run / "model", 1)
    model.kept = None
    model.save(run / "model")
    assert "Train it again" in refusal("predict", f"run={run}", f"input={contexts_file}")


def test_a_refit_changes_no_later_answer_and_a_lone_context_has_the_corpus_sense(adagram_run, contexts_file):
    fixed = workflows.predict("baseline.refit=false", run=adagram_run, input=contexts_file)
    together, loaded = workflows.predict(run=adagram_run, input=contexts_file), baselines.load(adagram_run)
    for word in reversed(topics.AMBIGUOUS):
        texts = {row["context_id"]: row["context"] for row in topics.rows() if row["word"] == word}
        assert loaded(list(texts.values()), word=word) == [together[id] for id in texts]
        assert [loaded(text, word=word) for text in texts.values()] == [fixed[id] for id in texts]


def test_the_starting_senses_share_the_count_and_the_warm_vector(corpus_file):
    corpus = corpus_of(corpus_file)
    counts = torch.from_numpy(corpus.counts)
    p = SenseModel.start(corpus, counts, 3, ALPHA, live=2, epochs=5, vector_size=8, sample=0).parameters
    assert p.counts[0].tolist() == [counts[0] / 2, counts[0] / 2, 0]
    first, second, unused = p.senses.unbind(1)
    assert 0 < (first - second).norm() < (first - unused).norm() / 3


def test_training_on_keeps_adagrams_recipe(adagram_run):
    assert (
        configure("train", [f"init_from={adagram_run}", "dataset=sample"])["trainer"]["learning_rate"]
        == 0.025
    )


def test_the_tree_gives_a_distribution_over_words(model):
    p = model.parameters
    turns = torch.sigmoid(p.signs * (p.nodes[p.paths] @ p.senses[0, 0])).where(p.signs != 0, 1)
    assert turns.prod(-1).sum().item() == pytest.approx(1)
    assert model.priors(0).sum().item() == pytest.approx(1)


@pytest.mark.parametrize(
    "settings", [["baseline.kernel=torch", "baseline.tokens_at_once=256"], ["baseline.word2vec_epochs=1"]]
)
def test_other_ways_to_train_part_the_senses(settings, wsi_settings, contexts_file):
    run = workflows.train(*wsi_settings["adagram"], *settings)
    assert workflows.evaluate(run=run, gold=contexts_file)["scores"]["ari"] > 0.95


def test_a_stopped_run_resumes_bit_for_bit(wsi_settings, tmp_path):
    settings = [*wsi_settings["adagram"], "baseline.subsample=0.01", "trainer.epochs=30"]
    status, _ = runs.signal_training(settings, tmp_path / "stopped", signal.SIGTERM, after_step=5)
    assert status == 128 + signal.SIGTERM
    assert runs.record(tmp_path / "stopped")["status"] == "interrupted"
    assert runs.weight_bytes(workflows.train(resume="stopped")) == runs.weight_bytes(
        workflows.train(*settings)
    )


def test_senses_are_listed_under_the_labels_that_predict_gives(adagram_run, contexts_file, command):
    senses = workflows.senses(run=adagram_run, word="Замки", neighbours=5)
    labels = workflows.predict(run=adagram_run, input=contexts_file)
    listed = {sense["sense"]: sense for sense in senses}
    for id, own, other in (("1", "animals", "tools"), ("7", "tools", "animals")):
        assert listed[labels[id]]["probability"] == pytest.approx(0.5, abs=0.25)
        assert set(listed[labels[id]]["neighbours"]) & set(topics.TOPICS[own])
        assert not set(listed[labels[id]]["neighbours"]) & set(topics.TOPICS[other])
    assert command("senses", f"run={adagram_run}", "word=замок").count("#") == len(senses)


def test_an_unknown_word_gets_one_cluster_and_a_warning(adagram_run, caplog, refusal):
    table = topics.write_table(
        Path("in.csv"), [{"word": "лук", "context": f"лук {x}"} for x in ("кот", "нож")]
    )
    assert workflows.predict(run=adagram_run, input=table) == {"1": "1", "2": "1"}
    assert "lacks 'лук'" in caplog.text
    assert "does not know 'лук'" in refusal("senses", f"run={adagram_run}", "word=лук")


def test_training_on_from_another_corpus_is_refused(adagram_run, contexts_file, refusal):
    Path("other.txt").write_text("\n".join(topics.corpus_lines(2000)), encoding="utf-8")
    arguments = [f"init_from={adagram_run}", f"train_file={contexts_file}", "corpus=other.txt"]
    assert "corpus differs" in refusal("train", *arguments)


def test_a_corpus_reads_the_same_plain_compressed_or_streamed():
    lines = ["Кошки ловят мышей.", "", "Ёж и ко\u0301шка, 12 мышей", "кошка"]
    Path("plain.txt").write_text("\r\n".join(lines), encoding="utf-8")
    Path("packed.txt.xz").write_bytes(lzma.compress("\n".join(lines).encode()))
    Path("set").mkdir()
    Path("set/train.jsonl").write_text(json.dumps({"text": "\n".join(lines)}))
    for source in ("plain.txt", "packed.txt.xz", f"datasets:{Path('set').absolute()}"):
        corpus = corpus_of(source, lemmas=True, min_count=2)
        assert list(corpus) == [["кошка", "мышь"], ["кошка", "мышь"], ["кошка"]]
        assert dict(zip(corpus.words, corpus.counts, strict=True)) == {"кошка": 3, "мышь": 2}


def test_a_corpus_is_encoded_once_and_again_when_it_changes():
    path = Path("corpus.txt")
    path.write_text("один два\nтри", encoding="utf-8")
    file = Path(corpus_of(path).tokens.filename)
    written = file.stat().st_mtime_ns
    assert Path(corpus_of(path).tokens.filename).stat().st_mtime_ns == written
    assert corpus_of(path, max_words=2).words == ["один", "два"]
    path.write_text("один два три", encoding="utf-8")
    assert corpus_of(path, max_words=2).words == ["один", "два"]
    path.write_text("один два\nпять", encoding="utf-8")
    assert corpus_of(path).words == ["один", "два", "пять"]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ("absent.txt", "no such file"),
        ("empty.txt", "too few words"),
        ("datasets:no/such", "Could not stream"),
    ],
)
def test_a_bad_corpus_is_refused(corpus, message, wsi_settings, refusal):
    Path("empty.txt").touch()
    assert message in refusal("train", *wsi_settings["adagram"], f"corpus={corpus}", "run_dir=run")
    assert not Path("run").exists()
