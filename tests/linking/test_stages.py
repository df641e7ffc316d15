"""Which stages a ranker trains, and which it keeps."""

import json
import logging
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.linking.models.ranker import stages
from baselines.linking.models.ranker.cross_encoder import DEFAULT_MODEL
from baselines.linking.models.ranker.stages import BI_ENCODER, CROSS_ENCODER, SCORER
from baselines.workflows.support.command import Command
from tests.linking import world
from tests.linking.test_ranker import link
from tests.tiny import write_jsonl


@pytest.fixture
def train(kb_file, caplog):
    def trained(posts, dev_posts, *settings):
        files = {"train_file": write_jsonl(Path("train.jsonl"), world.documents(posts))}
        dev = [
            world.document(f"dev{n}", f"{marked}。", entity) for n, (marked, entity) in enumerate(dev_posts)
        ]
        files["dev_file"] = write_jsonl(Path("dev.jsonl"), dev)
        with caplog.at_level(logging.INFO, "baselines"):
            return workflows.train("task=linking", *settings, kb=kb_file, device="cpu", **files)

    return trained


def dropped(run):
    return json.loads((run / "model/ranker.json").read_text())["choice"]["dropped"]


def test_by_default_no_transformer_is_loaded_and_a_scorer_that_wins_is_kept(train, caplog):
    run = train([*world.POSTS, ("[甲乙]很长", "river")], [("[甲乙]", "river")])
    assert "Kept the feature scorer. The dev accuracy is 0.0000 untrained, 1.0000 with" in caplog.text
    assert link(run, "[甲乙]")[0].entity == "river" and not (run / "model/config.json").exists()
    with pytest.raises(UserError, match="kept no cross-encoder"):
        link(run, "[甲乙]", baseline={"confidence": 0.9})


def test_a_scorer_that_loses_on_dev_gives_way_to_the_untrained_linker(train, caplog):
    run = train([("[长江]很长", "pku"), ("[北大]", "river")], [("[长江]", "river")])
    assert "Kept the untrained linker" in caplog.text and link(run, "[长江]")[0].entity == "river"
    assert json.loads((run / "run.json").read_text())["dev"]["scores"]["accuracy"] == 1


def test_with_no_dev_data_cross_validation_decides(caplog):
    """The one NIL of training cannot be learned in the fold that holds it out."""
    Path("kb.csv").write_text("id,name\n1,Bank of Japan\n2,Berlin\n")
    Path("train.csv").write_text("mention,entity\nBank of Japan,1\nBerlin,2\nBank of Spain,NIL\n")
    with caplog.at_level(logging.INFO, "baselines"):
        run = workflows.train(task="linking", kb="kb.csv", train_file="train.csv", device="cpu")
    assert "Kept the untrained linker. In cross-validation" in caplog.text and dropped(run) == [SCORER]


@pytest.mark.parametrize("helps", [False, True])
def test_the_cross_encoder_is_kept_only_if_it_wins(helps, train, linking_encoder):
    gap = " " * 40  # only the cross-encoder reads across it
    posts = [(f"左{gap}[苹果]", "fruit"), (f"右{gap}[苹果]", "firm")]
    dev = posts if helps else [(posts[0][0], "firm"), (posts[1][0], "fruit")]
    settings = "baseline.layers=1", "trainer.max_steps=60", "trainer.learning_rate=5e-3", "precision=fp32"
    run = train(posts, dev, f"baseline.model={linking_encoder}", *settings)
    assert (CROSS_ENCODER not in dropped(run)) == helps
    assert len({answer.entity for answer in link(run, *(post for post, _ in posts))}) == 1 + helps


@pytest.mark.parametrize(
    ("gains", "loses_ties", "wanted"),
    [
        ((0.1, 0, 0), False, [BI_ENCODER, CROSS_ENCODER]),
        ((0.1, -0.1, 0.1), False, [BI_ENCODER]),
        ((-0.1, 0.2, 0.1), False, []),
        ((0, 0, 0), False, [BI_ENCODER, CROSS_ENCODER]),
        ((0, 0, 0), True, [SCORER, BI_ENCODER, CROSS_ENCODER]),
    ],
)
def test_each_stage_must_add_to_those_before_it(gains, loses_ties, wanted):
    def accuracy(without):
        own = zip((SCORER, BI_ENCODER, CROSS_ENCODER), gains, strict=True)
        return 0.5 + sum(gain for stage, gain in own if stage not in without)

    assert stages.choose([BI_ENCODER, CROSS_ENCODER], accuracy, loses_ties=loses_ties)[0] == wanted


def baseline(*settings):
    return Command("train", ["task=linking", *settings]).baseline


def test_the_cross_encoder_is_off_until_it_is_named_and_then_multilingual():
    assert (
        not baseline().downloads() and {"trainer", "baseline.layers"} <= baseline().unused_settings().keys()
    )
    assert [model.name for model in baseline("baseline.confidence=0.9").downloads()] == [DEFAULT_MODEL]
    assert list(baseline("baseline.model=some/model").unused_settings()) == ["baseline.encoder_revision"]
    unused = baseline("baseline.encoder=some/model", "baseline.encoder_epochs=1").unused_settings()
    assert "trainer.lora_rank" in unused and not {"trainer", "trainer.batch_size"} & unused.keys()
