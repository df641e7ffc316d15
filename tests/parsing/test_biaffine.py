"""The joint tagger and parser."""

import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.corpora import conllu
from baselines.parsing.models.biaffine import batches
from baselines.parsing.models.biaffine.baseline import BiaffineParser
from baselines.parsing.models.biaffine.cues import cues_of
from baselines.parsing.models.biaffine.decoding import best_heads
from baselines.parsing.models.biaffine.network import BiLstm
from baselines.parsing.records import Analysis, is_tree
from baselines.parsing.task import ParsingTask
from tests import runs, tiny
from tests.parsing.cases import LABELLED, SAMPLE, learning

FOREIGN = """
    1  Кот  _  NOUN  _  Case=Erg|Evident=Fh  2  nsubj:new  _  _
    2  спит  _  NEW  _  _  0  root  _  _
"""


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_decoding_finds_the_best_tree_with_one_root(size):
    trees = np.array([heads for heads in itertools.product(range(size + 1), repeat=size) if is_tree(heads)])
    random = np.random.default_rng(size)
    for trial in range(40):
        scores = random.normal(size=(size, size + 1))
        scores[:, 0] += trial % 3 - 1
        scores = scores.round() if trial % 2 else scores  # with ties
        heads = best_heads(scores)
        assert is_tree(heads)
        assert scores[range(size), heads].sum() == pytest.approx(scores[range(size), trees].sum(1).max())


def test_a_sentence_past_the_window_and_the_word_limit_is_one_tree(parser_run, monkeypatch):
    monkeypatch.setattr(batches, "MAX_WORDS", 100)
    [words] = baselines.load(parser_run)("сестра купила новую книгу и " * 45)
    assert len(words) == 225
    assert is_tree([word.head for word in words])
    assert [word.deprel == "root" for word in words] == [word.head == 0 for word in words]


def test_each_word_is_read_from_its_own_subwords_in_any_window(parser_run):
    batcher = baselines.load(parser_run).baseline._batcher
    items = batcher.items([["сестра", "купила", "книгу", "."] * 40, ["дом", "\u200b"]], [0, 0])
    batch = batcher.batch(items, torch.device("cpu"))
    ids = torch.cat([inputs["input_ids"].flatten() for inputs in batch.inputs])
    assert sum(len(inputs["input_ids"]) for inputs in batch.inputs) > 4
    for item, places in zip(items, batch.subwords, strict=True):
        assert [ids[row[row >= 0]].tolist() for row in places[: len(item.words)]] == item.subwords


def test_the_bilstm_ignores_padding():
    layer, states = BiLstm(4, 3), torch.randn(2, 5, 4)
    padded, alone = layer(states, torch.tensor([5, 2])), layer(states[1:, :2], torch.tensor([2]))
    torch.testing.assert_close(padded[1:, :2], alone)
    torch.testing.assert_close(padded[0, :, 3:], layer.leftward(states[0].flip(0))[0].flip(0))


def test_an_arc_that_leaves_a_part_of_a_long_sentence_is_not_learned(parser_run, monkeypatch):
    monkeypatch.setattr(batches, "MAX_WORDS", 2)
    batcher = baselines.load(parser_run).baseline._batcher
    tree = [Analysis("NOUN", "_", head, "obj") for head in (0, 3, 4, 2)]
    heads = [batcher.targets(item, tree)[:, 1].tolist() for item in batcher.items([list("абвг")], [0])]
    assert heads == [[0, batches.IGNORED], [2, batches.IGNORED]]


def test_fine_tuning_adds_labels_and_keeps_what_was_learned(parser_run, saved):
    file = saved("new.conllu", FOREIGN)
    settings = ["trainer.learning_rate=0", "trainer.max_steps=1"]
    run = workflows.train(*settings, train_file=file, dev_file=LABELLED, init_from=parser_run)
    assert runs.record(run)["dev"]["scores"]["uas"] > 0.95
    old, new = (json.loads((r / "model/parser.json").read_text("utf-8")) for r in (parser_run, run))
    assert new["relations"] == [*old["relations"], "nsubj:new"]
    assert new["features"] == [*old["features"], "Case=Erg", "Evident=Fh"]


def test_predictions_follow_the_conventions_of_the_named_treebank(bert, saved, caplog):
    files = [saved("ours.conllu", FOREIGN), saved("theirs.conllu", FOREIGN.replace("nsubj:new", "obj"))]
    for name, relation in (("ours", "nsubj:new"), ("theirs", "obj")):
        run = workflows.train(
            *learning(bert),
            "trainer.max_steps=15",
            train_file=files,
            dev_file=files[0],
            baseline={"treebank": name},
        )
        assert baselines.load(run)("Кот спит")[0][0].deprel == relation
    with pytest.raises(UserError, match="Choose from: ours, theirs"):
        workflows.train(*learning(bert), train_file=files, baseline={"treebank": "mine"})
    others = [saved("a.conllu", FOREIGN), saved("b.conllu", FOREIGN.replace("root", "Pred"))]
    caplog.set_level("INFO")
    workflows.train("trainer.max_steps=1", "device=cpu", init_from=run, train_file=others)
    assert "baseline.treebank=theirs is not among the training data" in caplog.text


def test_a_root_gets_the_relation_that_the_treebank_gives_it(bert, saved):
    file = saved("prague.conllu", FOREIGN.replace("root", "Pred"))
    run = workflows.train(*learning(bert), "trainer.max_steps=10", train_file=file, dev_file=file)
    assert [word.deprel for word in baselines.load(run)("Кот спит")[0]] == ["nsubj:new", "pred"]


@pytest.mark.parametrize(
    "blanked", [{"upos": "_", "feats": "_"}, {"head": "_", "deprel": "_"}, {"deprel": "_"}]
)
def test_a_treebank_with_only_trees_or_only_tags_trains(blanked, bert, saved):
    [sentence] = conllu.read(saved("whole.conllu", FOREIGN))
    conllu.write(
        file := Path("part.conllu"), [conllu.Sentence(tuple(r._replace(**blanked) for r in sentence.rows))]
    )
    run = workflows.train(*learning(bert), "trainer.max_steps=10", train_file=file, dev_file=file)
    assert set(runs.record(run)["dev"]["scores"].values()) == {1}
    [words] = baselines.load(run)("Кот спит")
    assert [word.head for word in words] == ([None, None] if "head" in blanked else [2, 0])


def test_a_byte_level_encoder_trains_with_adapters(tmp_path):
    options = ["trainer.lora_rank=2", "trainer.gradient_checkpointing=true", "trainer.max_steps=8"]
    losses = runs.metrics(workflows.train(*learning(tiny.roberta(tmp_path / "roberta")), *options))
    assert losses[-1]["loss"] < 0.7 * losses[0]["loss"]


def test_the_head_has_its_own_rate_and_frozen_layers_stay(tmp_path):
    model = tiny.bert(tmp_path / "bert", layers=3)
    settings = [*learning(model), "baseline.layers=2", "baseline.freeze_layers=1", "trainer.max_steps=1"]
    before, after = (
        baselines.load(
            workflows.train(*settings, f"trainer.learning_rate={rate}")
        ).baseline._network.state_dict()
        for rate in (0, 1e-3)
    )
    moved = {name: (after[name] - before[name]).abs().max().item() for name in before}
    layers = [moved.get(f"encoder.encoder.layer.{n}.output.dense.bias") for n in range(2)]
    assert not any(".layer.2." in name for name in moved)
    assert [*layers, moved["head.tag.bias"]] == pytest.approx([0, 1e-3, 1e-2], rel=0.02)


def test_only_russian_words_get_the_dictionarys_cues():
    assert {"possible:gent", "possible:VERB", "ending:ла"} <= set(cues_of("мы\u0301ла", True))
    assert not any(cue.startswith("possible") for cue in (*cues_of("soap", True), *cues_of("мыла", False)))


def test_a_model_of_a_later_format_is_refused(parser_run):
    file = Path(shutil.copytree(parser_run / "model", "model"), "parser.json")
    file.write_text(json.dumps({"format_version": 3}), encoding="utf-8")
    with pytest.raises(UserError, match="format version 3"):
        BiaffineParser("unused").load(Path("model"))


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_the_sample_has_only_trees(split):
    gold = ParsingTask("parsing").read_examples(SAMPLE / f"{split}.conllu").gold
    assert {is_tree([word.head for word in tree]) for [tree] in gold.values()} == {True}
