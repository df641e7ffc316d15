import signal
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import Interrupted
from baselines.engine.gradient import GradientLearner
from tests.linking import world
from tests.runs import weight_bytes
from tests.tiny import read_jsonl, write_jsonl


def link(run, *posts, **settings):
    file = write_jsonl(Path("input.jsonl"), [world.document(n, post) for n, post in enumerate(posts)])
    return [links["1"] for links in workflows.predict(run=run, input=file, **settings).values()]


def without_cross_encoder(settings):
    own = ("baseline.model=", "baseline.layers=", "baseline.confidence=", "trainer.max_steps=")
    return [setting for setting in settings if not setting.startswith(own)]


def train_on(posts, settings, *overrides, reranks=True):
    file, own = write_jsonl(Path("train.jsonl"), world.documents(posts)), settings["candidate_ranker"]
    return workflows.train(*(own if reranks else without_cross_encoder(own)), *overrides, train_file=file)


def test_json_lines_keep_ranked_scored_candidates_and_each_repeat_its_offsets(ranker_run):
    mentions = [{"start": 0, "stop": 2}, {"start": 3, "stop": 5}]
    file = write_jsonl(
        Path("in.jsonl"), [{"text": "北大和北大", "mentions": mentions}, {"text": "", "mentions": []}]
    )
    workflows.predict(run=ranker_run, input=file, output="out.jsonl")
    linked, empty = read_jsonl(Path("out.jsonl"))
    assert [(m["id"], m["start"], m["entity"]) for m in linked["mentions"]] == [
        ("1", 0, "pku"),
        ("2", 3, "pku"),
    ]
    candidates = linked["mentions"][0]["candidates"]
    scores = [candidate["score"] for candidate in candidates]
    assert scores == sorted(scores, reverse=True) and sum(scores) == pytest.approx(1, abs=1e-4)
    assert (candidates[0]["name"], candidates[0]["match"]) == ("北京大学", 1)
    assert empty["mentions"] == []


def test_a_lone_candidate_can_lose_to_nil(ranker_run):
    [answer] = link(ranker_run, "[京城面馆]很贵")
    assert [candidate.entity for candidate in answer.candidates] == ["NIL", "pku"]


def test_another_base_is_linked_by_its_text_whatever_its_ids(ranker_run):
    """The ids are those of training, but each now means another entry."""
    ids = [entry["id"] for entry in world.ENTRIES]
    entries = [entry | {"id": id} for entry, id in zip(world.ENTRIES, reversed(ids), strict=True)]
    kb = write_jsonl(Path("other.jsonl"), [*entries, {"id": "new", "name": "京城面馆"}])
    answers = link(ranker_run, *(post for post, _ in world.POSTS), kb=kb)
    assert [answer.entity for answer in answers] == [*reversed(ids), "new"]


def test_a_base_that_has_grown_keeps_what_training_taught(linking_settings):
    run = train_on([*world.POSTS, ("[甲乙]很长", "river")], linking_settings, reranks=False)
    kb = write_jsonl(Path("more.jsonl"), [{"id": "new", "name": "黄河"}, *world.ENTRIES])
    assert [answer.entity for answer in link(run, "[甲乙]很长", "[黄河]很长", kb=kb)] == ["river", "new"]


def test_without_nil_in_training_a_name_that_only_shares_a_word_is_nil(linking_settings):
    run = train_on(world.POSTS[:-1], linking_settings, reranks=False)
    answers = link(run, "[东京大学]", "[北大]", "[丙丁]")
    assert [answer.entity for answer in answers] == ["NIL", "pku", "NIL"]
    assert answers[0].candidates[0].entity == "NIL"


def test_where_training_mentions_are_unlike_their_names_only_a_threshold_gives_nil(linking_settings, caplog):
    mentions = [world.document(name, f"[{name}京大学]", "pku") for name in "甲乙丙丁"]
    file = write_jsonl(Path("train.jsonl"), [*world.documents(world.POSTS[:-1]), *mentions])
    run = workflows.train(*without_cross_encoder(linking_settings["candidate_ranker"]), train_file=file)
    assert "no NIL" in caplog.text and "baseline.nil_threshold" in caplog.text
    assert [link(run, "[京城面馆]", baseline=own)[0].entity for own in ({}, {"nil_threshold": 0.3})] == [
        "pku",
        "NIL",
    ]


def test_a_heavy_prior_outweighs_the_context(linking_settings):
    run = train_on([*world.POSTS, ("[苹果]手机", "firm")], linking_settings, reranks=False)
    answers = [link(run, "水果店的[苹果]很甜", baseline={"prior_weight": weight})[0] for weight in (0, 1000)]
    assert [answer.entity for answer in answers] == ["fruit", "firm"]


def test_trying_a_setting_keeps_the_runs_own_scores(ranker_run):
    gold = write_jsonl(Path("tried.jsonl"), [world.document(1, "[北京大]", "pku")])
    for settings in ({}, {"nil_threshold": 1}, {"predict_batch_size": 1}):
        workflows.evaluate(run=ranker_run, gold=gold, baseline=settings)
    own, tried = sorted(folder.name for folder in ranker_run.glob("eval/file-tried-*"))
    assert tried == f"{own}-nil_threshold-1"
    for folder in map(Path, ("v1", "v2")):
        folder.mkdir()
        workflows.evaluate(run=ranker_run, gold=gold, kb=write_jsonl(folder / "kb.jsonl", world.ENTRIES))
    assert len(list(ranker_run.glob(f"eval/{own}-kb-*"))) == 2


def test_the_transformer_learns_what_the_match_scores_cannot_see(linking_settings):
    gap = " " * 40  # the features of usage do not reach across it, and neither word is in the base
    posts = [(f"左{gap}[苹果]", "fruit"), (f"右{gap}[苹果]", "firm")]
    run = train_on(posts, linking_settings, "trainer.max_steps=60", "trainer.learning_rate=5e-3")
    texts = [post for post, _ in posts]
    assert [answer.entity for answer in link(run, *texts)] == ["fruit", "firm"]
    assert len({answer.entity for answer in link(run, *texts, baseline={"confidence": 0})}) == 1


def test_dense_retrieval_adds_candidates_and_follows_the_base(linking_settings, ranker_run):
    encoder = world.bert(Path("encoder").absolute())
    run = train_on(world.POSTS, linking_settings, f"baseline.encoder={encoder}")
    assert len(link(ranker_run, "[丙丁]")[0].candidates) == 1
    assert len(link(run, "[丙丁]")[0].candidates) == 1 + len(world.ENTRIES)
    kb = write_jsonl(Path("other.jsonl"), [{"id": "new", "name": "黄河"}])
    assert {candidate.entity for candidate in link(run, "[丙丁]", kb=kb)[0].candidates} == {"NIL", "new"}


def test_fine_tuning_keeps_the_base_and_the_earlier_mentions(ranker_run):
    file = write_jsonl(Path("more.jsonl"), world.documents([("[甲乙]很长", "river")]))
    run = workflows.train(init_from=ranker_run, train_file=file, trainer={"max_steps": 2})
    assert [answer.entity for answer in link(run, "[甲乙]很长", "[京城面馆]关门了")] == ["river", "NIL"]


@pytest.mark.parametrize("evaluated", [False, True])
def test_a_resumed_run_ends_with_the_same_weights(evaluated, linking_settings, posts_file, monkeypatch):
    settings = [*linking_settings["candidate_ranker"], f"dev_file={posts_file}"]
    settings.append(f"trainer.eval_every_steps={1 if evaluated else 4}")
    whole, step = workflows.train(*settings), GradientLearner.step
    with monkeypatch.context() as patch, pytest.raises(Interrupted):
        patch.setattr(
            GradientLearner, "step", lambda *given: signal.raise_signal(signal.SIGTERM) or step(*given)
        )
        workflows.train(*settings, run_dir="stopped")
    resumed = workflows.train(resume="stopped")
    assert weight_bytes(resumed) == weight_bytes(whole)
    for name in ("scorer.safetensors", "head.safetensors"):
        assert (resumed / "model" / name).read_bytes() == (whole / "model" / name).read_bytes()
