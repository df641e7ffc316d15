"""The sense encoder: its dictionary, its loss, its labels, and the experiments that share it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import log_softmax

from baselines import workflows
from baselines.workflows.fetch import _of_command
from baselines.workflows.support.command import Command
from baselines.wsi.contexts import Passage
from baselines.wsi.models.dictionaries import wiktionary
from baselines.wsi.models.dictionaries.dictionary import read_glosses
from baselines.wsi.models.dictionaries.glosses import Gloss
from baselines.wsi.models.encoding.encoder import Encoder
from baselines.wsi.models.encoding.packing import target_vectors
from baselines.wsi.models.sense_encoder.learner import SCALE, matching_loss
from baselines.wsi.models.sense_encoder.naming import named, nearest_label
from tests import runs, tiny
from tests.wsi import topics


@pytest.fixture(scope="module")
def encoder_run(tmp_path_factory, wsi_settings):
    """It is trained beside contexts with no labels, from a dictionary that is then deleted."""
    folder = tmp_path_factory.mktemp("sense_encoder")
    dictionary = topics.write_table(folder / "senses.csv", topics.example_rows())
    unlabelled = topics.write_table(folder / "in.csv", [{"word": "ключ", "context": "ключ"}])
    own = [f"baseline.dictionary={dictionary}", "trainer.epochs=4"]
    run = workflows.train(*wsi_settings["sense_encoder"], *own, train_file=unlabelled, run_dir=folder / "run")
    dictionary.unlink()
    return run


def test_wiktionarys_markup_gives_definitions_and_split_examples(monkeypatch):
    senses = [
        (
            "1",
            "{{устар.|ru}} [[крепость]] феодала {{пример|Старый // {{выдел|за́мок}}.|Гоголь}} {{пример|}}",
        ),
        ("2", "{{=|запор|[[затвор]]}} {{пример|Ключ в замке.}} {{пример|Тут его нет.}}"),
        ("3", "{{пример|{{выдел|замок}}}}"),
    ]
    monkeypatch.setattr(wiktionary, "articles", lambda word: senses)
    assert wiktionary.glosses.__wrapped__("замок") == {
        "1": Gloss("устар. крепость феодала", [Passage("Старый ", "замок", ".")]),
        "2": Gloss("запор, затвор", [Passage("Ключ в ", "замке", ".")]),
    }


def test_a_tables_rows_join_into_senses():
    rows = [("дом", "Старый замок."), ("", "У замка ров."), ("", "Тут его нет.")]
    table = [{"word": "Замок", "sense_id": "1.10", "definition": text, "example": use} for text, use in rows]
    examples = [Passage("Старый ", "замок", "."), Passage("У ", "замка", " ров.")]
    assert read_glosses(topics.write_table(Path("in.csv"), table)) == {
        "замок": {"1.10": Gloss("дом", examples)}
    }


def test_the_loss_is_two_cross_entropies():
    torch.manual_seed(0)
    examples, definitions, senses = torch.randn(4, 6), torch.randn(3, 6), [0, 0, 1, 2]
    logits = SCALE * torch.cosine_similarity(examples[:, None], definitions, dim=-1).numpy()
    wanted = 0
    for row, sense in enumerate(senses):
        rivals = [other for other, own in enumerate(senses) if own != sense]
        wanted -= (log_softmax(logits[row])[sense] + log_softmax(logits[[row, *rivals], sense])[0]) / 2
    assert matching_loss(examples, definitions, torch.tensor(senses)).item() == pytest.approx(
        wanted, rel=1e-4
    )


@pytest.mark.slow
@pytest.mark.parametrize("build", [tiny.bert, tiny.xlm_roberta])
def test_packing_changes_no_vector(build, tmp_path):
    encoder = Encoder(build(tmp_path), None, 20, 1)
    cuts = [encoder.cut(Passage("весь день " * n, "Казани", " шёл" * n)) for n in range(9)]
    alone = [encoder.model(torch.tensor([cut.ids])).last_hidden_state[0, cut.place].mean(0) for cut in cuts]
    packed = target_vectors(encoder.model, encoder.tokenizer, cuts, torch.device("cpu"))
    torch.testing.assert_close(packed, torch.stack(alone), atol=1e-5, rtol=0)


def test_a_sense_names_only_its_nearest_cluster_and_only_if_it_is_near():
    vectors = np.array([[1, 0, 0.5], [1, 0, 0], [0, 0.1, 1], [1, 0, 0]])
    names = named(np.array([1, 2, 3, 2]), vectors, np.eye(3)[:2], ["a", "b"], 0.3)
    assert names.tolist() == ["new-1-near-a", "a", "new-2-near-b", "a"]
    assert list(map(nearest_label, names)) == ["a", "a", "b", "a"]


@pytest.mark.slow
def test_it_learns_from_the_dictionary_alone_and_keeps_it(encoder_run, contexts_file, command):
    losses = [line["loss"] for line in runs.metrics(encoder_run)]
    assert sum(losses[-3:]) < sum(losses[:3])
    assert runs.record(encoder_run)["learned_from"] == []
    labels = workflows.predict(run=encoder_run, input=contexts_file)
    assert list(labels.values()) == [row["gold_sense_id"] for row in topics.rows()]
    printed = command("senses", f"run={encoder_run}", f"input={contexts_file}", "word=ключ")
    assert "#tools  0.500  топор нож молоток" in printed


@pytest.mark.slow
def test_it_finds_the_senses_that_another_dictionary_lacks(encoder_run, contexts_file, caplog):
    table = topics.write_table(Path("other.csv"), [{"word": "замок", "definition": "кот пес волк заяц"}])
    found = workflows.senses(f"baseline.dictionary={table}", run=encoder_run, input=contexts_file)
    assert [(s["sense"], s["contexts"], s["definition"]) for s in found[:4]] == [
        *(("1", 6, "кот пес волк заяц"), ("new-1-near-1", 6, "кот пес волк заяц")),
        *(("1", 6, ""), ("2", 6, "")),
    ]
    assert "lacks 'ключ', 'кран'" in caplog.text


@pytest.mark.slow
def test_what_cannot_train_is_refused(wsi_settings, refusal):
    train = ["train", *wsi_settings["sense_encoder"]]
    definitions = topics.write_table(Path("senses.csv"), topics.dictionary_rows())
    assert "Add a column example" in refusal(*train, f"baseline.dictionary={definitions}")
    assert "Train it first" in refusal(*train, "baseline.tune=true")
    assert "has 1 layers" in refusal(*train, "baseline.frozen_layers=1")
    assert "reporting only" in refusal("train", "task=wsi", "dataset=[sample,rudsi]")
    assert not Path("runs").exists()


@pytest.mark.slow
def test_the_rich_experiments_train_one_encoder(wsi_settings, contexts_file, monkeypatch):
    monkeypatch.setattr("baselines.wsi.datasets.Remote.fetch", lambda self: contexts_file)
    own = [
        setting for setting in wsi_settings["sense_encoder"] if setting.startswith(("baseline.", "trainer."))
    ]
    first = workflows.train("experiment=wsi-rich-bts-rnc", *own)
    not_of_training = ["baseline.min_silhouette=0", "baseline.learn=false"]
    [stage] = Path("runs/reproduce").glob("*/seed-0")
    written = (stage / "metrics.jsonl").stat().st_mtime_ns
    second = workflows.train(
        "experiment=wsi-rich-active-dict",
        *own,
        "baseline.tune=false",
        "baseline.max_senses=2",
        *not_of_training,
    )

    assert list(Path("runs/reproduce").glob("*/*")) == [stage]
    assert (stage / "metrics.jsonl").stat().st_mtime_ns == written
    assert [runs.record(run)["step"] for run in (stage, first, second)] == [3, 0, 0]
    assert runs.record(first)["cross_validated"]["scores"] == {"ari": 1}
    assert (
        len({(run / "model/encoder/model.safetensors").read_bytes() for run in (stage, first, second)}) == 1
    )
    third = workflows.train("experiment=wsi-rich-bts-rnc", init_from=stage, device="cpu")
    assert (runs.record(third)["step"], runs.record(third)["cross_validated"]["scores"]) == (0, {"ari": 1})
    needs = dict(_of_command(Command("train", ["experiment=wsi-rich-bts-rnc"])))
    assert {"the data set bts-rnc", "the data set wiki-wiki"} <= needs.keys()
    shutil.rmtree(stage)
    assert workflows.evaluate(run=second, gold=contexts_file)["scores"] == {"ari": 1}


def test_a_dictionary_that_was_edited_in_place_is_used(wsi_settings, contexts_file, caplog):
    [file] = [
        s.partition("=")[2] for s in wsi_settings["sense_encoder"] if s.startswith("baseline.dictionary=")
    ]
    own = Path(shutil.copy(file, "."))
    run = workflows.train(*wsi_settings["sense_encoder"], baseline={"dictionary": own})
    before = workflows.predict(run=run, input=contexts_file)
    assert "has changed" not in caplog.text
    topics.write_table(own, [{"word": "кран", "definition": "машина"}])
    assert workflows.predict(run=run, input=contexts_file) != before
    assert "has changed" in caplog.text
    assert workflows.predict("baseline.dictionary=null", run=run, input=contexts_file) == before
    own.unlink()
    assert workflows.predict(run=run, input=contexts_file) == before
