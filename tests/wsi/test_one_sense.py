"""Voting among clusterings, and telling when a word has one sense."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from baselines import workflows
from baselines.wsi.models import definitions
from baselines.wsi.models.clustering import partitions, silhouette, similarities, voted_partitions
from baselines.wsi.models.encoding.encoder import Encoder
from baselines.wsi.models.encoding.masked import MaskedModel
from baselines.wsi.models.encoding.nouns import Nouns
from baselines.wsi.models.sense_inventory import SenseInventory
from baselines.wsi.models.separation import centred_separation, gap, widest_gap
from tests.wsi import topics


def cloud(senses, noise, seed=0, size=200):
    return np.eye(size)[senses] + np.random.default_rng(seed).normal(0, noise, (len(senses), size))


def test_the_silhouette_is_scikit_learns():
    distances = (1 - similarities(cloud([0, 0, 0, 1, 1, 2, 2], 0.1))).clip(min=0) * (1 - np.eye(7))
    for labels in ([1, 1, 1, 2, 2, 3, 3], [1, 2, 1, 2, 1, 2, 3]):
        wanted = silhouette_score(distances, labels, metric="precomputed")
        assert silhouette(distances, np.array(labels)) == pytest.approx(wanted)


def test_voting_finds_senses_that_an_outlier_hides_from_one_tree():
    vectors = cloud([0] * 10 + [1] * 10 + [2], 0.01)
    vectors[:20, 3] = 1
    [alone] = partitions(similarities(vectors), "average", [2])
    assert len(set(alone[:20])) == 1
    found = [next(voted_partitions(similarities(vectors), "average", [n], None, 20)) for n in (2, 3)]
    assert [len(set(labels)) for labels in found] == [2, 3]
    assert found[1][:20].tolist() == [1] * 10 + [2] * 10


def test_voting_keeps_to_each_limit():
    found = voted_partitions(similarities(cloud([0, 1, 2, 3] * 6, 0.05)), "ward", [1, 2, 3, 8], None, 20)
    counts = [len(set(labels)) for labels in found]
    assert (counts[0], counts[3]) == (1, 4)
    assert max(counts[1] - 2, counts[2] - 3) <= 0


def test_the_gaps_leave_out_a_contexts_likeness_to_itself():
    similarity = np.array([[1, 0.8, 0.2, 0.2], [0.8, 1, 0.2, 0.2], [0.2, 0.2, 1, 0.2], [0.2, 0.2, 0.2, 1]])
    assert gap(similarity, np.array([1, 1, 2, 2])) == pytest.approx(0.5 - 0.2)
    assert widest_gap(similarity, np.array([1, 1, 2, 2])) == pytest.approx(1 - 0.2 / 0.4, abs=1e-4)
    assert widest_gap(similarity, np.array([1, 1, 1, 2])) == pytest.approx(0)


def test_the_centred_separation_ignores_what_all_of_a_models_vectors_share():
    labels, vectors = np.array([1, 2] * 3), cloud([0, 1] * 3, 0.05)
    plain, shifted = (centred_separation(similarities(vectors + shift), labels) for shift in (0, 5))
    assert shifted == pytest.approx(plain, rel=0.05)


@pytest.mark.parametrize("baseline", ["bert_clustering", "sense_encoder", "sense_inventory", "substitutes"])
@pytest.mark.parametrize("senses", [[0] * 6, [0, 1] * 3])
def test_by_default_six_contexts_are_split_only_if_they_have_two_senses(
    baseline, senses, wsi_settings, monkeypatch
):
    """A tiny model has too few dimensions for chance to look as it does in a real one."""
    run, vectors = workflows.train(*wsi_settings[baseline], "baseline.tune=false"), cloud(senses, 0.03)
    bags = [[f"{sense}-{n}" for n in range(9)] + [f"own-{row}"] for row, sense in enumerate(senses)]
    monkeypatch.setattr(Encoder, "vectors", lambda *_: {"target": vectors, "context": vectors + 0.1})
    monkeypatch.setattr(SenseInventory, "_encode", lambda *_: vectors)
    monkeypatch.setattr(MaskedModel, "mask_states", lambda *_: vectors)
    monkeypatch.setattr(Nouns, "likeliest", lambda *_: bags)
    table = topics.write_table(Path("in.csv"), [{"word": "дом", "context": f"{n} дом"} for n in range(6)])
    assert list(workflows.predict(run=run, input=table).values()) == [str(sense + 1) for sense in senses]
    assert len(set(workflows.predict("baseline.min_separation=0", run=run, input=table).values())) > 1


@pytest.mark.parametrize("shared", [0, 3])
def test_a_tidy_but_slight_split_is_one_sense_on_any_models_scale(shared, wsi_settings, monkeypatch):
    """As when "bank" is the subject of three sentences, and the object of three."""
    table = topics.write_table(Path("in.csv"), [{"word": "дом", "context": f"{n} дом"} for n in range(6)])
    run = workflows.train(*wsi_settings["bert_clustering"], "baseline.tune=false")
    for difference, count in ((0.2, 1), (1, 2)):
        target = cloud([5] * 6, 0.005) + difference * cloud([0, 1] * 3, 0)
        vectors = {"target": target + shared, "context": cloud([6] * 6, 0.005) + shared}
        monkeypatch.setattr(Encoder, "vectors", lambda *_, vectors=vectors: vectors)
        assert len(set(workflows.predict(run=run, input=table).values())) == count


def test_definitions_that_differ_by_a_word_are_one_sense():
    money = ["a financial institution", "financial institution", "the financial institution"] * 2
    for texts, count in ((money, 1), ([*money, "the side of a river", "side of a river"], 2)):
        found = definitions.clusters({str(id): text for id, text in enumerate(texts)}, 2)
        assert len(set(found.values())) == count
