"""The verb `senses`."""

import re
from pathlib import Path

import pytest
from scipy.stats import chi2_contingency

from baselines import workflows
from baselines.wsi.contexts import Context
from baselines.wsi.verbs.keywords import Clusters, log_likelihood
from tests.wsi import topics

BOWS = ["Он натянул лук и пустил стрелу.", "Старый лук висел там.", "Старый лук он натянул, взяв стрелы."]
ONIONS = ["Он режет старый лук в суп.", "В супе варится лук.", "Старый лук режут."]


def clusters(*groups):
    texts = [(str(label), text) for label, group in enumerate(groups) for text in group]
    contexts = [Context(str(number), "лук", text) for number, (_, text) in enumerate(texts)]
    return Clusters(contexts, {str(number): label for number, (label, _) in enumerate(texts)})


def test_keywords_are_the_content_lemmas_that_set_a_cluster_apart():
    found = clusters(BOWS, ONIONS)
    assert found.keywords("0", 10) == ["натянуть", "стрела", "висеть", "пустить", "взять"]
    assert found.keywords("1", 2) == ["резать", "суп"]
    assert clusters(BOWS + ONIONS).keywords("0", 1) == ["старый"]


def test_the_best_examples_are_typical_and_distinct():
    found = clusters(["лук", *BOWS, *BOWS], ONIONS).examples("0", 9)
    assert set(found[:2]) == {BOWS[0], BOWS[2]}
    assert found[2:] == [BOWS[1], "лук"]
    assert clusters(["лук"], [""]).examples("0", 1) == ["лук"]


def test_the_keyness_is_scipys():
    wanted = chi2_contingency([[7, 3], [2, 18]], correction=False, lambda_="log-likelihood")[0]
    assert log_likelihood(7, 10, 2, 20) == pytest.approx(wanted)


def check(found, labels):
    """Each sense has the words and the contexts of one topic, under the label that `predict` gives."""
    for row in topics.rows():
        [sense] = [s for s in found if (s["word"], s["sense"]) == (row["word"], labels[row["context_id"]])]
        assert set(sense["keywords"]) == set(topics.TOPICS[row["gold_sense_id"]])
        assert row["context"] in sense["examples"]
        assert sense["contexts"] == 6


def test_a_baseline_with_no_run_describes_every_word(wsi_encoder, contexts_file):
    settings = ["task=wsi", f"baseline.model={wsi_encoder}", f"input={contexts_file}"]
    found = workflows.senses(*settings, examples=6)
    check(found, workflows.predict(*settings))
    assert {(sense["probability"], *sense["neighbours"]) for sense in found} == {(0.5,)}


def test_adagram_adds_contexts_to_its_own_senses_only_if_it_is_given_some(
    adagram_run, contexts_file, command
):
    found = workflows.senses(run=adagram_run, input=contexts_file, examples=6)
    check(found, workflows.predict(run=adagram_run, input=contexts_file))
    alone = workflows.senses(run=adagram_run, word="замок")
    fixed = workflows.senses("baseline.refit=false", run=adagram_run, input=contexts_file)
    for own, described, refitted in zip(alone, fixed[:2], found[:2], strict=True):
        assert all(own[key] == described[key] for key in ("sense", "probability", "neighbours"))
        assert own["sense"] == refitted["sense"] and own["probability"] != refitted["probability"]
    printed = command("senses", f"run={adagram_run}", "word=замок")
    assert re.fullmatch(r"(#\d  0\.\d{3}  [\w, ]+\n){2}", printed)


def test_plain_sentences_are_described(command):
    Path("in.txt").write_text("\n".join(ONIONS), encoding="utf-8")
    printed = command(
        "senses", "baseline=one_cluster", "input=in.txt", "word=лук", "keywords=1", "examples=1"
    )
    assert printed == f"лук\n#1  1.000\n    keywords: старый\n    - {ONIONS[0]}\n"


@pytest.mark.parametrize(("column", "setting"), [("context", {}), ("body", {"text_column": "body"})])
def test_the_word_selects_among_the_rows_of_a_table_that_has_its_own(column, setting):
    Path("in.csv").write_text(f"word,{column}\nзамок,старый замок\nлук,тугой лук", encoding="utf-8")
    found = workflows.senses(baseline="one_cluster", input="in.csv", word="лук", **setting)
    assert [sense["examples"] for sense in found] == [["тугой лук"]]


def test_a_run_takes_the_contexts_from_its_training_file(refusal):
    Path("in.csv").write_text("word,gold_sense_id,context\nзамок,1,старый замок\nлук,1,лук", "cp1251")
    run = workflows.train(task="wsi", baseline="one_cluster", train_file="in.csv", encoding="cp1251")
    assert [sense["examples"] for sense in workflows.senses(run=run, word="Замки")] == [["старый замок"]]
    assert "no contexts of 'кран'" in refusal("senses", f"run={run}", "word=кран")
    Path("in.csv").unlink()
    assert "input=" in refusal("senses", f"run={run}")
    assert "Name a run" in refusal("senses", "word=замок")


def test_a_run_finds_the_word_in_any_split_of_its_data_set():
    run = workflows.train(task="wsi", baseline="one_cluster", dataset="sample")
    for word in ("кран", "замок"):
        assert [sense["word"] for sense in workflows.senses(run=run, word=word)] == [word]
