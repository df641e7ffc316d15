import shutil
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import Interrupted, UserError
from baselines.engine.models.pretrained import load_sentence_encoder
from baselines.linking.models.ranker.bi_encoder import is_held_out
from baselines.linking.models.ranker.scorer import MatchScorer
from tests.linking import world
from tests.linking.test_ranker import without_cross_encoder
from tests.tiny import write_jsonl

# No name has a character of these, so only the encoder can find their entries.
NICKNAMES = {"甲乙": "river", "丙丁": "pku", "左右": "firm"}


@pytest.fixture
def settings(linking_settings, linking_encoder, monkeypatch):
    monkeypatch.setattr("baselines.linking.models.ranker.scorer.MIN_STEPS", 1)  # for speed
    posts = [*world.POSTS, *((f"[{nickname}]", entity) for nickname, entity in NICKNAMES.items())]
    file = write_jsonl(Path("train.jsonl").absolute(), world.documents(posts))
    return [
        *(
            setting
            for setting in linking_settings["candidate_ranker"]
            if not setting.startswith("train_file=")
        ),
        *(f"train_file={file}", f"dev_file={file}", f"baseline.encoder={linking_encoder}"),
        *("baseline.encoder_epochs=20", "trainer.learning_rate=3e-3"),
    ]


def nearest_entries(encoder):
    model = load_sentence_encoder(encoder)
    names = model.encode([entry["name"] for entry in world.ENTRIES])
    rows = model.similarity(model.encode(list(NICKNAMES)), names).argmax(1)
    return [world.ENTRIES[row]["id"] for row in rows]


def test_it_learns_on_a_gpu_and_the_scorer_sees_only_held_out_cosines(
    gpu, settings, linking_encoder, monkeypatch
):
    asked, fit = [], MatchScorer.fit
    monkeypatch.setattr(MatchScorer, "fit", lambda own, *given: asked.extend(given[0]) or fit(own, *given))
    with gpu as device:
        run = workflows.train(*without_cross_encoder(settings), device=device)
    moved = shutil.move(run, Path("moved").absolute())
    assert (
        nearest_entries(moved / "model/dense") == list(NICKNAMES.values()) != nearest_entries(linking_encoder)
    )

    # Dense retrieval finds every entry of so small a knowledge base, and nothing else does.
    found = {(is_held_out(q.hidden), len(q.entities) == 1 + len(world.ENTRIES)) for q in asked}
    assert found == {(True, True), (False, False)}

    # Other ids drop the training mentions, and the new names are indexed by the trained encoder.
    kb = write_jsonl(Path("kb.jsonl"), [entry | {"id": entry["id"].upper()} for entry in world.ENTRIES])
    file = write_jsonl(Path("input.jsonl"), [world.document(1, "[甲乙]")])
    [links] = workflows.predict(
        run=moved, input=file, kb=kb, device="cpu", baseline={"candidates": 1}
    ).values()
    assert {candidate.entity for candidate in links["1"].candidates} == {"NIL", "RIVER"}


def test_a_resumed_run_trains_it_only_once(settings, stop_at):
    settings += ["baseline.encoder_epochs=2", "trainer.eval_every_steps=2"]
    whole = workflows.train(*settings)
    stop_at([1, 3])  # before the first model is kept, and after
    for arguments in [*settings, "run_dir=stopped"], ["resume=stopped"]:
        with pytest.raises(Interrupted):
            workflows.train(*arguments)
    resumed = workflows.train(resume="stopped")
    for name in (
        "dense/model.safetensors",
        "dense/vectors.safetensors",
        "scorer.safetensors",
        "head.safetensors",
    ):
        assert (resumed / "model" / name).read_bytes() == (whole / "model" / name).read_bytes()


def test_with_nothing_to_learn_from_it_is_refused(settings):
    file = write_jsonl(Path("same.jsonl"), world.documents([("[长江]很长", "river")]))
    with pytest.raises(UserError, match="nothing to learn"):
        workflows.train(*settings, train_file=file)


def test_epochs_without_an_encoder_are_refused(linking_settings):
    with pytest.raises(UserError, match=r"Name it with baseline\.encoder="):
        workflows.train(*linking_settings["candidate_ranker"], "baseline.encoder_epochs=1")
