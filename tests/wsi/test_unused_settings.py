"""Settings that a baseline would ignore."""

import pytest

from baselines.config.composition import configure
from baselines.config.nodes import build


def built(baseline, settings=""):
    named = [f"baseline.{setting}" for setting in settings.split()]
    return build(configure("train", ["task=wsi", f"baseline={baseline}", *named])["baseline"])


@pytest.mark.parametrize(
    ("baseline", "key", "used", "idle"),
    [
        ("bert_clustering", "baseline.margin", "", "tune=false"),
        ("word2vec_clustering", "baseline.size", "", "vectors=a.vec"),
        ("word2vec_clustering", "baseline.corpus", "", "vectors=a.vec"),
        ("substitutes", "baseline.beam", "decoding=continued", ""),
        ("substitutes", "baseline.vocabulary", "", "decoding=continued"),
        ("substitutes", "baseline.neighbours", "blend=true tune=false", ""),
        ("substitutes", "baseline.neighbours", "blend=true", "blend=true tune=false view=joined"),
        ("substitutes", "baseline.encoder_context", "", "encoder=null"),
        ("substitutes", "baseline.view", "encoder=null", "encoder=null tune=false view=joined"),
        ("sense_encoder", "trainer", "", "learn=false"),
        ("sense_encoder", "baseline.frozen_layers", "", "learn=false"),
        ("adagram", "baseline.tokens_at_once", "kernel=torch", "kernel=numba"),
    ],
)
def test_one_setting_makes_another_idle(baseline, key, used, idle):
    assert key not in built(baseline, used).unused_settings()
    assert key in built(baseline, idle).unused_settings()


@pytest.mark.parametrize(("baseline", "key"), [("adagram", "weight_decay"), ("autoextend", "layer_decay")])
def test_a_trainer_setting_that_the_learner_ignores_is_refused(baseline, key, wsi_settings, refusal):
    assert f"trainer.{key} has no effect" in refusal("train", *wsi_settings[baseline], f"trainer.{key}=0.5")


def test_a_setting_of_training_is_refused_in_prediction(adagram_run, contexts_file, refusal):
    message = refusal("predict", f"run={adagram_run}", f"input={contexts_file}", "baseline.window=2")
    assert "baseline.window has no effect" in message
