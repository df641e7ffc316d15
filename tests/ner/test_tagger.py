import json
import shutil
from itertools import pairwise, product
from pathlib import Path

import pytest
import torch
import transformers

from baselines import workflows
from baselines.core.interfaces import Examples
from baselines.ner.models.bert_tagger import BertTagger
from baselines.ner.models.token_tagger import read_words
from baselines.ner.spans import NAEVAL, Document, Span
from baselines.ner.splitting import Splitter
from tests import runs, tiny

SENTENCE = "Анна Ахматова живёт в Туле и любит Газпром."
NAMES = [("Анна Ахматова", "PER"), ("Туле", "LOC"), ("Газпром", "ORG")]


@pytest.fixture
def tag(ner_run, tmp_path):
    def spans(text, run=ner_run):
        (tmp_path / "text.txt").write_bytes(text.encode())
        return workflows.predict(run=run, input="text.txt", precision="fp32")["text"]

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


def test_a_span_has_its_text_and_the_mean_probability_of_its_tags(ner_run, tag):
    tokenizer = transformers.AutoTokenizer.from_pretrained(ner_run / "model")
    model = transformers.AutoModelForTokenClassification.from_pretrained(ner_run / "model")
    chances = model(**tokenizer(SENTENCE, return_tensors="pt")).logits[0].softmax(-1)  # a subword a word
    first, second = (
        chances[n, model.config.label2id[label]].item() for n, label in ((1, "B-PER"), (2, "I-PER"))
    )
    name = tag(SENTENCE)[0]
    assert (name.text, name.score) == ("Анна Ахматова", pytest.approx((first + second) / 2, abs=1e-4))


CHINESE = [
    [(who, "PER"), verb, (where, "LOC"), "的", (what, "ORG"), "工作。"]
    for who, verb, where, what in product(
        ["王小明", "李娜"], ["在", "去年在"], ["北京", "哈尔滨"], ["IBM", "新华社"]
    )
]
RAW = "李娜去年在哈尔滨的IBM工作。"
RAW_NAMES = [("李娜", "PER"), ("哈尔滨", "LOC"), ("IBM", "ORG")]


def write_characters(path, sentences):
    lines = []
    for parts in sentences:
        for text, type in (part if isinstance(part, tuple) else (part, "") for part in parts):
            lines += [f"{c} {'I' if n else 'B'}-{type}" if type else f"{c} O" for n, c in enumerate(text)]
        lines.append("")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("form", ["characters", "offsets"])
def test_a_tagger_of_chinese_finds_names_inside_raw_sentences(form, tag, tmp_path):
    records = [tiny.record(n, *parts) for n, parts in enumerate(CHINESE)]
    if form == "offsets":
        file = tiny.write_jsonl(tmp_path / "train.jsonl", records)
    else:
        file = write_characters(tmp_path / "train.conll", CHINESE)
    model = tiny.bag_of_words_bert(tmp_path / "model", [*"".join(r["text"] for r in records), "IBM"])
    run = workflows.train(
        task="ner",
        train_file=file,
        baseline={"model": model, "window": 16, "context": 0, "freeze_embeddings": False},
        trainer={"max_steps": 60, "learning_rate": 5e-3, "eval_every_steps": 60},
    )
    assert surfaces(RAW * 3, tag(RAW * 3, run)) == RAW_NAMES * 3

    export = workflows.export(run=run, output="export")
    child = workflows.train(
        init_from=export,
        train_file=tiny.write_jsonl(tmp_path / "more.jsonl", records),
        trainer={"max_steps": 1, "learning_rate": 0},
    )
    assert surfaces(RAW, tag(RAW, child)) == RAW_NAMES

    config = json.loads((export / "config.json").read_text())
    assert config.pop("token_splitting")["letters"] == (form == "characters")
    (export / "config.json").write_text(json.dumps(config))  # as a tagger from elsewhere
    Path("text.txt").write_text(text := RAW.replace("IBM", "新华社"), encoding="utf-8")
    spans = workflows.predict(task="ner", baseline={"model": export}, finished=True, input="text.txt")["text"]
    assert surfaces(text, spans) == [*RAW_NAMES[:2], ("新华社", "ORG")]


def test_a_sentence_ends_at_a_chinese_full_stop():
    assert read_words("他说：“好。”你呢？我也好", Splitter(unspaced=True))[1].sentence_starts == [0, 7, 10]


@pytest.mark.parametrize(("rules", "splits"), [("", True), (NAEVAL, False)])
def test_training_on_naevals_sets_keeps_razdels_tokens_whole(rules, splits, bert, tmp_path):
    tagger = BertTagger(str(bert))
    tagger.prepare(Examples([Document("1", "Тула - город")], {"1": (Span(0, 4, "LOC"),)}, rules=rules))
    tagger.save(tmp_path)
    stored = Splitter.from_record(json.loads((tmp_path / "config.json").read_text())["token_splitting"])
    assert (stored != Splitter()) == splits


def test_splitting_rules_of_a_later_release_are_refused(ner_run, refusal):
    file = shutil.copytree(ner_run, Path("run")) / "model/config.json"
    file.write_text(file.read_text().replace('"format_version": 1', '"format_version": 2'))
    Path("text.txt").write_text(SENTENCE, encoding="utf-8")
    assert "Upgrade shared-task-baselines" in refusal("predict", "run=run", "input=text.txt")
