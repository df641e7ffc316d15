"""A model that has its head already predicts with no run."""

import json
import shutil
from pathlib import Path

import pytest
import transformers

from baselines import workflows
from tests import tiny
from tests.detox import world

SENTENCE = "Анна Ахматова живёт в Нижнем Новгороде и любит Газпром."


def plain_copy(run, **config):
    """Give the model as someone else would publish it: with nothing of ours beside it."""
    folder = Path(shutil.copytree(run / "model", "theirs")).absolute()
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | config))
    return folder


def relabelled(run, rename):
    names = json.loads((run / "model/config.json").read_text())["id2label"]
    return plain_copy(run, id2label={number: rename(name) for number, name in names.items()}, label2id={})


def tag(model, text=SENTENCE):
    Path("text.txt").write_text(text, encoding="utf-8")
    spans = workflows.predict(task="ner", baseline={"model": model}, input="text.txt")["text"]
    return [(text[start:stop], type) for start, stop, type in spans]


def test_a_tagger_agrees_with_transformers_pipeline(ner_run):
    model = relabelled(ner_run, lambda name: name.replace("LOC", "TOWN"))
    found = transformers.pipeline("token-classification", str(model), aggregation_strategy="first")(SENTENCE)
    assert tag(model) == [(span["word"], span["entity_group"]) for span in found]
    assert len(found) == 3


@pytest.mark.parametrize(
    "rename",
    [
        lambda name: name.replace("B-", "I-"),
        lambda name: name.replace("I-", "E-").replace("B-ORG", "S-ORG"),
        lambda name: name.removeprefix("B-").removeprefix("I-"),
    ],
    ids=["IOB1", "BIOES", "bare types"],
)
def test_a_tagger_may_have_another_scheme(rename, ner_run):
    model = relabelled(ner_run, rename)
    assert tag(model) == [("Анна Ахматова", "PER"), ("Нижнем Новгороде", "LOC"), ("Газпром", "ORG")]
    assert tag(model, SENTENCE.replace("Анна ", "Анна\n\n"))[:2] == [("Анна", "PER"), ("Ахматова", "PER")]


def test_t5_agrees_with_transformers_generate(t5_run, pairs_file, caplog):
    folder, texts = plain_copy(t5_run), [rude for rude, _ in world.pairs() if "🙂" not in rude]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    inputs = tokenizer(texts, padding=True, return_tensors="pt")
    ids = model.generate(**inputs, num_beams=3, repetition_penalty=3.0, max_new_tokens=60)
    Path("in.txt").write_text("\n".join(texts), encoding="utf-8")
    with caplog.at_level("INFO"):
        ours = workflows.predict("baseline=t5", task="detox", baseline={"model": folder}, input="in.txt")
    assert list(ours.values()) == tokenizer.batch_decode(ids, skip_special_tokens=True) != texts
    assert f"Using {folder} as it is" in caplog.text
    scores = workflows.evaluate(task="detox", baseline={"model": folder}, gold=pairs_file, metrics="chrf")
    assert scores == workflows.evaluate(run=t5_run, gold=pairs_file, metrics="chrf")


@pytest.mark.parametrize("baseline", ["edit_tagger", "classifier"])
def test_other_heads_answer_as_their_runs_do(baseline, case):
    settings, labelled = case(baseline)
    run = workflows.train(*settings, "trainer.max_steps=10")
    own = [
        setting
        for setting in settings
        if setting.startswith(("task", "baseline")) and "freeze" not in setting
    ]
    finished = workflows.predict(*own, baseline={"model": plain_copy(run)}, input=labelled)
    assert finished == workflows.predict(run=run, input=labelled)


def test_a_model_with_no_head_or_another_is_refused(bert, ner_run, names_file, pairs_file, refusal):
    ner = ["predict", "task=ner", f"input={names_file}"]
    assert "has no trained head for this baseline, so it needs training" in refusal(
        *ner, f"baseline.model={bert}"
    )
    numbers = iter(range(9))
    unnamed = relabelled(ner_run, lambda name: f"LABEL_{next(numbers)}")
    assert "id2label" in refusal(*ner, f"baseline.model={unnamed}")
    detox = ["predict", "task=detox", "baseline=edit_tagger", f"input={pairs_file}"]
    assert "needs training" in refusal(*detox, f"baseline.model={unnamed}")


def test_a_head_that_the_config_promises_must_be_in_the_weights(names_file, refusal, tmp_path):
    file = tiny.bert(tmp_path / "model") / "config.json"
    file.write_text(file.read_text().replace("BertForMaskedLM", "BertForTokenClassification"))
    assert "lacks weights" in refusal("predict", "task=ner", f"input={names_file}", "baseline.model=./model")


@pytest.mark.parametrize("source", ["task=detox baseline=t5", "experiment=detox-t5-paradetox"])
def test_the_model_that_a_recipe_starts_from_still_needs_training(source, pairs_file, refusal):
    assert "needs training" in refusal("predict", *source.split(), f"input={pairs_file}")


def test_a_model_that_will_not_load_gets_the_advice_that_fits(ner_run, names_file, refusal):
    ner = ["predict", "task=ner", f"input={names_file}"]
    assert "Name it with run=" in refusal(*ner, f"baseline.model={ner_run}")
    message = refusal(*ner, "baseline.model=not/fetched")
    assert "baselines fetch" in message and "The setting is baseline.model=." in message
