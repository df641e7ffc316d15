import json
import random
from pathlib import Path

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors
from sklearn.preprocessing import normalize

from baselines import workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Context, Passage
from baselines.wsi.models import clustered
from baselines.wsi.models.bert_clustering import BertClustering
from baselines.wsi.models.clustering import (
    LINKAGES,
    Setting,
    best_setting,
    partitions,
    similarities,
    smoothed,
)
from baselines.wsi.models.dictionaries.dictionary import definition_and_examples, wiktionary
from baselines.wsi.models.encoding.continuation import Continuation
from baselines.wsi.models.encoding.encoder import Encoder
from baselines.wsi.models.encoding.masked import SLOTS, MaskedModel
from baselines.wsi.models.substitutes import without_extremes
from tests import runs, tiny
from tests.wsi import topics


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_silhouette_finds_the_number_of_senses_within_the_limit(linkage):
    vectors = np.repeat(np.eye(3), 5, axis=0) + np.random.default_rng(0).normal(0, 0.05, (15, 3))
    found = partitions(similarities(vectors), linkage, [1, 2, 8])
    assert [len(set(labels)) for labels in found] == [1, 2, 3]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_rounding_changes_no_senses_number(linkage):
    for seed in range(10):
        vectors = np.tile(np.eye(3), (4, 1)) + np.random.default_rng(seed).normal(0, 1e-6, (12, 3))
        [labels] = partitions(similarities(vectors), linkage, [8])
        assert list(labels) == [1, 2, 3] * 4


@pytest.mark.parametrize(
    "baseline",
    [
        "adagram",
        "bert_clustering",
        "one_cluster",
        "sense_encoder",
        "sense_inventory",
        "singletons",
        "substitutes",
        "word2vec_clustering",
    ],
)
def test_the_order_of_rows_changes_no_partition(baseline, wsi_settings):
    """Mixed topics, repeats and empty contexts make the ties that an order could break."""
    chance, vocabulary = random.Random(0), [*topics.TOPICS["animals"][:2], *topics.TOPICS["tools"][:2]]
    texts = ["", "", "ключ", *(" ".join([*chance.choices(vocabulary, k=2), "ключ"]) for _ in range(30))]
    rows = [{"context_id": n, "word": "ключ", "context": text} for n, text in enumerate(texts)]
    run = workflows.train(*wsi_settings[baseline])
    found = []
    for _ in range(3):
        found.append(
            topics.partition(workflows.predict(run=run, input=topics.write_table(Path("in.csv"), rows)))
        )
        chance.shuffle(rows)
    assert found[0] == found[1] == found[2]
    assert len(found[0]) > 1 or baseline == "one_cluster"


class TwoViews(BertClustering):
    """One view suits the first word alone, and the other the second."""

    views = ("target", "other")

    save, load = clustered.Clustered.save, clustered.Clustered.load
    separation = clustered.Clustered.separation

    def require_coverage(self, words, contexts):
        pass

    def compare(self, own, runtime):
        passages = own.passages
        is_tool = [any(tool in p.left for tool in topics.TOPICS["tools"]) for p in passages]
        for view, word in zip(self.views, topics.AMBIGUOUS, strict=False):
            right = word == passages[0].target
            yield view, similarities(np.eye(2)[np.array(is_tool, int)]) if right else np.ones((12, 12))


def test_a_words_own_gold_never_chooses_its_cross_validated_setting():
    table = topics.write_table(Path("two.csv"), [row for row in topics.rows() if row["word"] != "кран"])
    baseline = {"_target_": f"{__name__}.TwoViews"}
    run = workflows.train(task="wsi", train_file=table, baseline=baseline)
    assert runs.record(run)["cross_validated"]["scores"] == {"ari": 0}
    assert workflows.evaluate(run=run, gold=table)["scores"] == {"ari": 0.5}


def test_tuning_encodes_each_context_once(wsi_settings, monkeypatch):
    seen, vectors = [], Encoder.vectors
    monkeypatch.setattr(
        Encoder, "vectors", lambda self, some, where: seen.extend(some) or vectors(self, some, where)
    )
    run = workflows.train(*wsi_settings["bert_clustering"])
    assert len(seen) == len(set(seen)) == len({row["context"] for row in topics.rows()})
    assert runs.record(run)["cross_validated"]["scores"] == {"ari": 1}


@pytest.mark.parametrize(("centred", "cosine"), [(True, -1), (False, 0.6)])
def test_centring_takes_out_what_the_contexts_share(centred, cosine, wsi_settings, monkeypatch):
    vectors = np.array([[2.0, 1.0], [2.0, -1.0]])
    monkeypatch.setattr(Encoder, "vectors", lambda *_: {"target": vectors, "context": vectors})
    config = configure("train", wsi_settings["bert_clustering"], {"baseline": {"centred": centred}})
    views = dict(
        build(config["baseline"]).compare(clustered.Word([Context("1", "ключ", "")]), Runtime("cpu"))
    )
    assert [table[0, 1] for table in views.values()] == pytest.approx([cosine, cosine])


def test_too_many_contexts_of_a_word_are_refused(wsi_settings, refusal, monkeypatch):
    monkeypatch.setattr("baselines.wsi.contexts.MAX_CONTEXTS", 10)
    assert "has 12 contexts" in refusal("train", *wsi_settings["bert_clustering"])
    assert not Path("runs").exists()


def test_tuning_needs_labels(wsi_settings, refusal):
    table = topics.write_table(Path("in.csv"), [{"word": "ключ", "context": "ключ"}])
    settings = [s for s in wsi_settings["bert_clustering"] if not s.startswith("train_file=")]
    assert "no labels" in refusal("train", *settings, f"train_file={table}")
    assert not Path("runs").exists()


def test_a_setting_that_would_be_ignored_is_refused(wsi_settings, contexts_file, refusal):
    run = workflows.train(*wsi_settings["word2vec_clustering"])
    predict = [f"run={run}", f"input={contexts_file}", "baseline.max_senses=1"]
    assert "baseline.tune=false" in refusal("predict", *predict)
    assert set(workflows.predict(*predict, "baseline.tune=false").values()) == {"1"}
    for setting in ("baseline.size=8", "corpus=other.txt"):
        assert "The run has" in refusal("train", f"init_from={run}", f"train_file={contexts_file}", setting)


def test_a_model_that_cannot_do_the_job_is_refused(bert, contexts_file, refusal):
    predict = ["predict", "task=wsi", f"input={contexts_file}"]
    Encoder(bert, None, 8, 1).save(Path("headless"))
    assert "lacks weights" in refusal(*predict, "baseline=substitutes", "baseline.model=./headless")
    tiny.bag_of_words_bert(Path("english"), ["lock", "key"])
    assert "does not know 100%" in refusal(*predict, "baseline.model=./english")


@pytest.mark.parametrize("build", [tiny.bert, tiny.xlm_roberta, tiny.roberta])
def test_a_long_context_is_cut_around_the_target(build, tmp_path):
    encoder = Encoder(build(tmp_path), None, 4, 2)
    left, target, right = encoder.cut(Passage("весь день " * 3000, "Казани", " шёл дождь" * 3000))
    assert encoder.tokenizer.decode(target).strip() == "Казани"
    assert len(left) == len(right) == 4 + 1


@pytest.mark.parametrize("build", [tiny.bert, tiny.xlm_roberta, tiny.roberta])
def test_substitutes_rank_as_the_whole_model_ranks_them(build, tmp_path):
    masked = MaskedModel(build(tmp_path), None, 8, 4)
    tokenizer = masked.tokenizer
    passage = Passage("Вчера ", "Чехов", " шёл")
    left, target, right = masked.cut(passage)
    [joint], masks = masked.spell(["и"]), [tokenizer.mask_token_id] * 2
    words = torch.randint(5, len(tokenizer), (50, 2))
    expected = 0
    for before, after in ((left + target + joint, right), (left, joint + target + right)):
        logits = masked.model(torch.tensor([before + masks + after])).logits[0, len(before) :]
        expected += logits.log_softmax(-1)[[0, 1], words].sum(-1).detach() / 2
    states = torch.from_numpy(masked.mask_states([passage], "и", Runtime("cpu", "fp32")))
    [found] = masked.logits(states[:, SLOTS[2]], words)
    torch.testing.assert_close(found - found.mean(), expected - expected.mean(), atol=1e-4, rtol=0)


def test_substitutes_work_without_an_encoder(wsi_settings):
    run = workflows.train(*wsi_settings["substitutes"], "baseline.encoder=null")
    assert runs.record(run)["cross_validated"]["scores"]["ari"] > 0.95
    assert not (run / "model/encoder").exists()


BLEND = ["baseline.blend=true", "baseline.neighbours=3"]


@pytest.mark.parametrize("view", ["substitutes", "joined"])
def test_a_blend_still_gives_a_plain_view_that_is_named(view, wsi_settings):
    texts = [f"{word} ключ" for words in topics.TOPICS.values() for word in words[:2]]
    word = clustered.Word([Context(text, "ключ", text) for text in texts])
    found = []
    for blend in ([], BLEND):
        config = configure(
            "train", [*wsi_settings["substitutes"], *blend], {"baseline": {"view": view, "tune": False}}
        )
        found.append(dict(build(config["baseline"]).compare(word, Runtime("cpu", "fp32")))[view])
    assert found[0] == pytest.approx(found[1])


@pytest.mark.parametrize("encoder", [[], ["baseline.encoder=null"]])
def test_a_blend_tunes_among_its_own_views(encoder, wsi_settings, contexts_file):
    run = workflows.train("experiment=wsi-active-dict", *wsi_settings["substitutes"], *encoder)
    assert json.loads((run / "model/clustering.json").read_text())["view"].endswith("centred")
    assert workflows.evaluate(run=run, gold=contexts_file)["scores"]["ari"] > 0.95


def test_smoothing_adds_the_mean_of_the_nearest_vectors():
    units = normalize(np.random.default_rng(0).normal(size=(9, 5)))
    nearest = np.argsort(-units @ units.T)[:, 1:4]
    assert smoothed(units @ units.T, 3) == pytest.approx(similarities(units + units[nearest].mean(1)))
    assert smoothed(np.ones((1, 1)), 3).tolist() == [[1]]


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin.gz"])
def test_a_users_vectors_need_no_training(name, contexts_file):
    vectors = KeyedVectors(2)
    for axis, words in enumerate(topics.TOPICS.values()):
        vectors.add_vectors([f"{word}_NOUN" for word in words], np.eye(2)[[axis] * len(words)])
    vectors.save_word2vec_format(name, binary=".bin" in name)
    settings = ["task=wsi", "baseline=word2vec_clustering", f"baseline.vectors={name}"]
    assert workflows.evaluate(*settings, gold=contexts_file)["scores"] == {"ari": 1}


def test_a_word_that_the_dictionary_lacks_is_clustered(wsi_settings, contexts_file, command, caplog):
    dictionary = topics.write_table(Path("senses.csv"), topics.dictionary_rows(["Замок", "ключ"]), ";")
    printed = command(
        "train", *wsi_settings["sense_inventory"], f"baseline.dictionary={dictionary}", "run_dir=run"
    )
    dictionary.unlink()
    senses = workflows.predict(run="run", input=contexts_file)
    assert [senses[id] for id in ("1", "7", "13", "19")] == ["animals", "tools"] * 2
    assert {senses["25"], senses["31"]} == {"1", "2"}
    assert "1 of 3 words" in caplog.text
    assert "Track: knowledge-rich" in printed


def test_wiki_markup_gives_a_definition_and_its_examples():
    markup = "{{устар.}} [[крепость]] феодала {{пример|Старый {{выдел|замок}}.|Гоголь}} {{пример|}}"
    assert definition_and_examples(markup) == ["крепость феодала", "Старый замок."]


def test_wiktionary_has_the_senses_of_an_ambiguous_word():
    definitions = " ".join(texts[0] for texts in wiktionary("лук").values())
    assert "оружия" in definitions
    assert "растени" in definitions
    assert wiktionary("елка") == wiktionary("ёлка") != {}
    assert wiktionary("x' OR 1=1 --") == {}


def test_one_sense_wins_when_no_cut_has_a_clear_silhouette():
    cloud = np.random.default_rng(0).normal(0, 0.1, (30, 20))
    for centres, count in ((np.eye(20)[[0] * 30], 1), (np.eye(20)[[0, 1] * 15], 2)):
        [labels] = partitions(similarities(centres + cloud), "ward", [4], min_silhouette=0.15)
        assert len(set(labels)) == count


def test_a_default_stays_unless_another_setting_wins_by_a_standard_error():
    default, lucky, steady = (Setting("target", "ward", limit) for limit in (4, 3, 2))
    gains = {"a": (9, 1), "b": (-2, 2), "c": (-1, 1)}
    scores = {word: {default: 5, lucky: 5 + own[0], steady: 5 + own[1]} for word, own in gains.items()}
    assert [best_setting(scores, default, margin=margin) for margin in (0, 1, 5)] == [lucky, steady, default]
    assert best_setting({"a": scores["a"]}, default, margin=1) == default


@pytest.mark.slow
@pytest.mark.parametrize("build", [tiny.bert, tiny.xlm_roberta])
def test_each_first_subword_is_continued_by_another_pass(build, tmp_path):
    masked = MaskedModel(build(tmp_path), None, 8, 4)
    tokenizer, decoder, passage = (
        masked.tokenizer,
        Continuation(masked, "и", 3),
        Passage("Вчера ", "Чехов", " шёл"),
    )
    left, target, right = cut = masked.cut(passage)
    found = decoder.decode(cut, Runtime("cpu", "fp32"))
    begin, go_on = decoder._subwords
    assert tokenizer.decode([begin[-1], go_on[0]]).strip().isalpha()
    assert len(tokenizer.decode([begin[0], begin[-1]]).split()) == 2

    def at_first_mask(subwords):
        ids = [
            *left,
            *subwords,
            *[tokenizer.mask_token_id] * (2 - len(subwords)),
            *masked.joint("и"),
            *target,
            *right,
        ]
        return masked.model(torch.tensor([ids])).logits[0, len(left) + len(subwords)].log_softmax(-1).detach()

    firsts = at_first_mask([])
    for row, first in zip(found[1, 3:6], begin[firsts[begin].topk(3).indices].tolist(), strict=True):
        score, place = at_first_mask([first])[go_on].max(0)
        assert row.tolist() == pytest.approx(
            [float(firsts[first] + score), first, int(go_on[place]), -1], abs=1e-4
        )
    [lemmas] = decoder.likeliest([passage], 5, Runtime("cpu", "fp32"))
    assert len(lemmas) == 5
    assert all(map(str.isalpha, lemmas))


def test_the_published_substitutes_train_and_predict(bert):
    table = topics.write_table(Path("one.csv"), topics.rows()[4:8])
    own = [f"baseline.model={bert}", "baseline.beam=2", f"train_file={table}"]
    run = workflows.train("experiment=wsi-substitutes-continued", *own)
    assert list(workflows.predict(run=run, input=table)) == ["5", "6", "7", "8"]
    assert not (run / "model/nouns.json").exists()
    assert without_extremes([["a", "b", "c"], ["a", "b"], ["a"]], 0.5, 0.9) == [["b"], ["b"], []]
