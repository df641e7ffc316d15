import pytest

from baselines import workflows
from tests.linking import world
from tests.tiny import write_jsonl


@pytest.fixture(scope="session")
def posts_file(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("data") / "posts.jsonl", world.documents())


@pytest.fixture(scope="session")
def kb_file(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("data") / "kb.jsonl", world.ENTRIES)


@pytest.fixture(scope="session")
def linking_encoder(tmp_path_factory):
    return world.bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def linking_settings(linking_encoder, posts_file, kb_file):
    shared = ["task=linking", f"train_file={posts_file}", f"kb={kb_file}", "device=cpu", "precision=fp32"]
    ranker = [
        f"baseline.model={linking_encoder}",
        *("baseline.layers=1", "baseline.confidence=1", "trainer.max_steps=4", "trainer.dev_fraction=0"),
    ]
    simple = dict.fromkeys(["always_nil", "exact_match", "most_frequent", "tfidf_ranker"], shared)
    return {"candidate_ranker": [*shared, *ranker], **simple}


@pytest.fixture(scope="session")
def ranker_run(tmp_path_factory, linking_settings):
    folder = tmp_path_factory.mktemp("runs") / "ranker"
    return workflows.train(*linking_settings["candidate_ranker"], run_dir=folder)
