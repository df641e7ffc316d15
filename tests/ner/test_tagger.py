from itertools import pairwise

import pytest
import torch

from baselines import workflows
from tests import runs, tiny

SENTENCE = "Анна Ахматова живёт в Туле и любит Газпром."
NAMES = [("Анна Ахматова", "PER"), ("Туле", "LOC"), ("Газпром", "ORG")]


@pytest.fixture
def tag(ner_run, tmp_path):
    def spans(text, run=ner_run):
        (tmp_path / "text.txt").write_bytes(text.encode())
        return workflows.predict(run=run, input="text.txt")["text"]

    return spans


def surfaces(text, spans):
    return [(text[start:stop], type) for start, stop, type in spans]


@pytest.mark.parametrize("filler", [tiny.FILLER, tiny.FILLER.lower().strip(".")], ids=["sentences", "run-on"])
def test_a_name_at_the_end_of_20000_words_is_found(tag, filler):
    text = f"{filler}\r\n" * 4000 + "Анна Ахматова"
    assert len(text.split()) > 20_000
    assert tag(text)[-1] == (len(text) - 13, len(text), "PER")


def test_offsets_point_into_the_untouched_text(tag):
    text = "  \u200b\r\n" + SENTENCE.replace("Ахматова", "Ах\u00adма\u0301това").replace(" в ", "\u00a0в\t")
    assert surfaces(text, tag(text)) == [("Анна Ах\u00adма\u0301това", "PER"), *NAMES[1:]]


@pytest.mark.parametrize("text", ["", " \n\t", "\u00ad"])
def test_blank_text_has_no_spans(tag, text):
    assert tag(text) == ()


def test_odd_text_gets_well_formed_spans(tag):
    text = f"😀 [SEP] <s> 北京 \x00 {'я' * 5000} {SENTENCE} " * 3
    spans = tag(text)
    assert surfaces(text, spans).count(("Туле", "LOC")) == 3
    assert all(first.start < first.stop <= second.start for first, second in pairwise(spans))


def test_no_span_crosses_a_blank_line(tag):
    text = SENTENCE.replace("Анна ", "Анна\r\n\r\n")
    assert surfaces(text, tag(text))[0] == ("Анна", "PER")


@pytest.mark.parametrize("build", [tiny.xlm_roberta, tiny.roberta])
def test_other_tokenizers(build, tag, ner_settings, tmp_path):
    run = workflows.train(*ner_settings, baseline={"model": build(tmp_path / "model")})
    assert surfaces(SENTENCE, tag(SENTENCE, run)) == NAMES


def test_frozen_embeddings_stay_as_they_were(ner_settings, bert, ner_run):
    name = "bert.embeddings.word_embeddings.weight"
    before = runs.load_file(bert / "model.safetensors")[name]
    assert torch.equal(
        runs.weights(workflows.train(*ner_settings, "baseline.freeze_embeddings=true"))[name], before
    )
    assert not torch.equal(runs.weights(ner_run)[name], before)


def test_only_the_layers_above_the_frozen_ones_learn(ner_settings, tmp_path):
    model = tiny.bert(tmp_path / "model", layers=2)
    before = runs.load_file(model / "model.safetensors")
    baseline = {"model": model, "freeze_embeddings": True, "freeze_layers": 1}
    after = runs.weights(workflows.train(*ner_settings, baseline=baseline))
    changed = {name for name in after.keys() & before.keys() if not torch.equal(after[name], before[name])}
    assert {name.split(".")[3] for name in changed if name.startswith("bert.")} == {"1"}


@pytest.mark.parametrize(
    ("embeddings", "layers", "cause"), [("true", 2, "has 1 to freeze"), ("false", 1, "also freezes")]
)
def test_impossible_freezing_is_refused(ner_settings, refusal, embeddings, layers, cause):
    settings = f"baseline.freeze_embeddings={embeddings}", f"baseline.freeze_layers={layers}"
    assert cause in refusal("train", *ner_settings, *settings)


def test_fine_tuning_starts_from_what_the_run_knows(ner_run, tag, tmp_path):
    mine = tiny.write_jsonl(tmp_path / "mine.jsonl", tiny.name_records(firm="BRAND"))
    run = workflows.train(init_from=ner_run, train_file=mine, trainer={"learning_rate": 0, "max_steps": 1})
    assert surfaces(SENTENCE, tag(SENTENCE, run))[:2] == NAMES[:2]


def test_fine_tuning_learns_other_types(ner_run, tag, tmp_path):
    before = runs.weight_bytes(ner_run)
    mine = tiny.write_jsonl(tmp_path / "mine.jsonl", tiny.name_records("ПОЭТ", "PLACE", "PLACE"))
    run = workflows.train(
        init_from=ner_run, train_file=mine, trainer={"learning_rate": 5e-3, "max_steps": 60}
    )
    assert [span.type for span in tag(SENTENCE, run)] == ["ПОЭТ", "PLACE", "PLACE"]
    assert runs.weight_bytes(ner_run) == before


def test_a_model_without_its_tokenizer_is_refused(ner_settings, refusal, tmp_path):
    model = tiny.bert(tmp_path / "model")
    for file in model.glob("tokenizer*"):
        file.unlink()
    assert "tokenizer" in refusal("train", *ner_settings, f"baseline.model={model}")


def test_a_window_too_long_for_the_model_is_refused(ner_settings, refusal):
    assert "reads at most 190" in refusal("train", *ner_settings, "baseline.window=512")
