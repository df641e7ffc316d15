import pytest
import transformers

from baselines import workflows
from tests.detox import world


@pytest.fixture(scope="session")
def pairs_file(tmp_path_factory):
    return world.write_pairs(tmp_path_factory.mktemp("data") / "pairs.tsv")


@pytest.fixture(scope="session")
def detox_encoder(tmp_path_factory):
    return world.bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def detox_settings(tmp_path_factory, pairs_file, detox_encoder):
    new = tmp_path_factory.mktemp
    shared = [f"train_file={pairs_file}", "device=cpu", "precision=fp32"]
    quick = ["trainer.learning_rate=5e-3", "trainer.eval_every_steps=1000"]
    encoder = [f"baseline.model={detox_encoder}", "baseline.freeze_embeddings=false", *quick]
    lexicon = new("data") / "lexicon.txt"
    lexicon.write_text("\n".join(world.RUDE), encoding="utf-8")
    own = {
        "copy": [],
        "delete": [f"baseline.lexicon={lexicon}"],
        "edit_tagger": [
            *encoder,
            "trainer.max_steps=40",
            "baseline.edit_above=0.6",
            "baseline.replace_above=0.1",
        ],
        "prompted_lm": [
            f"baseline.model={world.language_model(new('lm'))}",
            "baseline.prompt={toxic_comment}",
        ],
        "t5": [f"baseline.model={world.rut5(new('t5'))}", "trainer.max_steps=250", *quick],
    }
    settings = {name: ["task=detox", f"baseline={name}", *shared, *rest] for name, rest in own.items()}
    return settings | {"classifier": ["task=detox_sta", *shared, *encoder, "trainer.max_steps=40"]}


@pytest.fixture(scope="session")
def edit_tagger_run(tmp_path_factory, detox_settings, pairs_file):
    folder = tmp_path_factory.mktemp("edit_tagger")
    return workflows.train(*detox_settings["edit_tagger"], dev_file=pairs_file, run_dir=folder)


@pytest.fixture(scope="session")
def filler_settings(tmp_path_factory, detox_settings, edit_tagger_run):
    model = world.bert(tmp_path_factory.mktemp("masked"), transformers.BertForMaskedLM)
    others = ("baseline=", "baseline.replace", "trainer.eval")
    shared = [setting for setting in detox_settings["edit_tagger"] if not setting.startswith(others)]
    own = [f"baseline.model={model}", f"baseline.tagger={edit_tagger_run}", "baseline.fill_above=0.3"]
    return [*shared, "baseline=tag_and_fill", *own]


@pytest.fixture(scope="session")
def t5_run(tmp_path_factory, detox_settings, pairs_file):
    return workflows.train(*detox_settings["t5"], dev_file=pairs_file, run_dir=tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def judges(tmp_path_factory):
    """Overrides that put a random model in each place of a protocol."""
    names = {"id2label": {0: "other", 1: "paraphrase"}}
    return {
        factor: {"model": world.judge(tmp_path_factory.mktemp(factor), seed, **names)}
        for seed, factor in enumerate(("sta", "sim", "fl"))
    }
