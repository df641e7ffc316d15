"""The span tagger learns spans that nest, cross or share their offsets."""

import json
import shutil
import tracemalloc
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.core.run import Run
from baselines.engine.tagger.words import Item
from baselines.ner.models.span_tagger import candidates
from baselines.ner.models.span_tagger.baseline import SpanTagger
from baselines.ner.models.span_tagger.decoding import THRESHOLD, Decoder
from baselines.ner.spans import Document, Span
from tests import tiny
from tests.ner.reading import TASK, write

UNTRAINED = ("trainer.max_steps=1", "trainer.learning_rate=1e-6")
SENTENCE = "Чехов живёт в Туле и любит Газпром."


def nested(who, where, what):
    return [
        *((who, "PER"), (where, "LOC"), (where, "CITY"), (what, "ORG")),
        *((f"в {where}", "LOC"), (f"{who} живёт в {where}", "FACT"), (f"{where} и любит", "CROSS")),
    ]


def records():
    for n, names in enumerate(product(tiny.PEOPLE, tiny.PLACES, tiny.FIRMS)):
        text = f"{tiny.FILLER} " * (n % 8) + "{} живёт в {} и любит {}.".format(*names)
        yield {"text": text, "spans": [(a := text.index(s), a + len(s), type) for s, type in nested(*names)]}


@pytest.fixture(scope="module")
def nested_file(tmp_path_factory):
    return tiny.write_jsonl(tmp_path_factory.mktemp("nested") / "nested.jsonl", list(records()))


@pytest.fixture(scope="module")
def settings(ner_settings, nested_file):
    own = [setting for setting in ner_settings if "_file=" not in setting]
    return [*own, f"train_file={nested_file}", f"dev_file={nested_file}"]


@pytest.fixture(scope="module")
def run(settings, tmp_path_factory):
    return workflows.train(
        *settings, "trainer.max_steps=120", run_dir=tmp_path_factory.mktemp("runs") / "spans"
    )


def found(model, text=SENTENCE):
    return sorted((span.text, span.type) for span in model(text))


def kind(folder):
    return Run.open(folder).baseline_settings()[0]


def test_it_is_the_default_for_nested_data_and_finds_every_kind_of_span(run):
    model = baselines.load(run)
    assert kind(run) == "SpanTagger"
    assert "batch_size: 4" in (run / "config.yaml").read_text(encoding="utf-8")  # its own recipe
    assert found(model) == sorted(nested("Чехов", "Туле", "Газпром"))
    assert all(0.5 < span.score <= 1 for span in model(SENTENCE))


@pytest.mark.parametrize("named", ["baseline=bert_tagger", "baseline.pooling=0"])
def test_a_flat_tagger_that_is_asked_for_says_what_it_misses(named, settings, caplog):
    assert kind(workflows.train(*settings, named, *UNTRAINED)) == "BertTagger"
    assert "90 of the 126 training spans (71.4%)" in caplog.text
    assert "baseline=span_tagger can find them" in caplog.text


def test_no_span_crosses_a_blank_line(run):
    assert not [
        text for text, _ in found(baselines.load(run), SENTENCE.replace(" в ", "\n\nв ")) if "\n" in text
    ]


def test_the_longest_span_follows_from_the_data_and_longer_ones_are_counted(bert, settings, caplog):
    tagger, text = SpanTagger(str(bert), window=32, context=8), " ".join(["дождь"] * 12)
    tagger.prepare(Examples([Document("1", text)], {"1": (Span(0, len(text), "RAIN"),)}))
    assert (tagger._scorer.max_words, tagger.decoder.is_flat) == (12, True)
    workflows.train(*settings, "baseline=span_tagger", "baseline.max_words=3", *UNTRAINED)
    assert "cannot reach 24 of the 126 training spans" in caplog.text  # each FACT, and a third of CROSS


def test_fine_tuning_keeps_the_types_that_it_shares(run):
    flat = write("flat.jsonl", tiny.name_records(person="per", firm="FIRM"))
    tuned = workflows.train(init_from=run, train_file=flat, trainer={"max_steps": 1, "dev_fraction": 0})
    assert found(baselines.load(tuned)) in (
        [("Туле", "LOC"), ("Чехов", "per")],
        [("Чехов", "per"), ("в Туле", "LOC")],
    )


def test_an_ensemble_takes_the_mean_of_span_taggers_alone(run, settings, nested_file, ner_run):
    weak = workflows.train(*settings, *UNTRAINED)
    named = {"task": "ner", "train_file": nested_file}
    joined = workflows.train(
        "baseline=ensemble", f"baseline.runs=[{run},{weak}]", "baseline.weights=[9,1]", **named
    )
    own, mean = (baselines.load(folder, precision="fp32")(SENTENCE) for folder in (run, joined))
    assert mean == own
    assert [span.score for span in mean] == pytest.approx([0.9 * span.score for span in own], abs=0.002)
    with pytest.raises(UserError, match="runs of one kind"):
        workflows.train("baseline=ensemble", f"baseline.runs=[{run},{ner_run}]", **named)


def test_an_ensemble_of_span_taggers_refuses_pooling(run, nested_file, refusal):
    members, pooling = ["task=ner", "baseline=ensemble", f"baseline.runs=[{run},{run}]"], "baseline.pooling=0"
    joined = workflows.train(*members, train_file=nested_file)
    for line in (
        ["train", *members, f"train_file={nested_file}"],
        ["predict", *members, f"input={nested_file}"],
        ["predict", f"run={joined}", f"input={nested_file}"],
    ):
        assert "baseline.pooling has no effect" in refusal(*line, pooling)


def test_it_teaches_a_student_its_nested_spans(run, settings):
    texts = write("texts.txt", f"{tiny.FILLER} {SENTENCE} {tiny.FILLER}\n")
    student = workflows.train(*settings, *UNTRAINED, teacher=run, unlabelled=texts, first_stage_dir="kept")
    [labels] = Path("kept").rglob("*.jsonl")
    assert (kind(student), [len(spans) for spans in TASK.read_examples(labels).gold.values()]) == (
        "SpanTagger",
        [7],
    )


def test_it_is_the_default_if_only_the_teachers_spans_nest(run, ner_settings):
    flat = [record | {"spans": [record["spans"][n % 7]]} for n, record in enumerate(records())]
    files = dict.fromkeys(["train_file", "dev_file"], tiny.write_jsonl(Path("flat.jsonl"), flat))
    texts = write("texts.txt", f"{tiny.FILLER} {SENTENCE} {tiny.FILLER}\n")
    student = workflows.train(*ner_settings, *UNTRAINED, **files, teacher=run, unlabelled=texts)
    assert kind(student) == "SpanTagger"


def test_a_linker_gets_every_span_as_a_mention(run):
    base = write("kb.jsonl", [{"id": "Q1", "name": "Туле"}])
    [links] = workflows.predict(
        task="linking", kb=base, input=write("a.txt", SENTENCE), mentions=run
    ).values()
    assert len(links) == len({name for name, _ in nested("Чехов", "Туле", "Газпром")})


def test_chinese_is_split_into_characters(bert):
    tagger, text = SpanTagger(str(bert), window=32, context=8), f"{tiny.FILLER} 北京大学"
    tagger.prepare(Examples([Document("1", text)], {"1": (Span(27, 29, "LOC"), Span(27, 31, "ORG"))}))
    assert tagger.splitter.tokenize("北京") == [(0, 1), (1, 2)]


def test_memory_grows_in_line_with_the_text(run):
    model, peaks = baselines.load(run), []
    for repeats in (100, 400):
        tracemalloc.start()
        assert len(model(f"{SENTENCE} " * repeats)) > repeats
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 5 * peaks[0]


def test_a_later_format_and_a_damaged_head_are_refused(run):
    model = shutil.copytree(run, Path("copy")) / "model"
    (model / "span_head.safetensors").write_bytes(b"cut")
    with pytest.raises(UserError, match=r"span_head\.safetensors is damaged"):
        baselines.load("copy")
    stored = json.loads((model / "span_tagger.json").read_text(encoding="utf-8"))
    assert stored["format_version"] == 1
    write(model / "span_tagger.json", [stored | {"format_version": 2}])
    with pytest.raises(UserError, match="has format version 2"):
        baselines.load("copy")


def test_a_span_may_end_in_the_context_but_not_start_there():
    item = Item(0, range(10, 12), list(range(9)), [2, 3, 5, 8])  # two words, and one of context
    assert candidates.places_of([item], len(item.ids)).tolist() == [[1, 2, 2, 3], [2, 3, 4, 5], [4, 5, 7, 8]]
    spans = [(9, 1, 0), (10, 2, 0), (11, 1, 0), (11, 2, 0), (12, 0, 0)]
    assert candidates.within_reach(item, spans, 3) == spans[1:3]
    targets = candidates.targets_of(item, [(11, 0, 0)], 3, 1, 0.2)
    np.testing.assert_allclose(targets[..., 0], [[0, 0.05, 0], [0.9, 0.05, 0], [0, 0, 0]], atol=1e-6)


def test_decoding_keeps_what_nests_and_only_sure_spans_that_clash():
    outer, inner, twin, crossing = Span(0, 9, "A"), Span(0, 4, "A"), Span(0, 9, "B"), Span(5, 12, "A")
    doubtful = {outer: 0.9, inner: 0.45, twin: 0.45, crossing: 0.45, Span(20, 22, "A"): 0.3}
    sure = dict.fromkeys([inner, twin, crossing], 0.8) | {outer: 0.9}
    assert list(Decoder().decode(doubtful)) == [outer, inner]
    assert list(Decoder().decode(sure)) == [outer, twin, inner, crossing]
    assert list(Decoder(is_flat=True).decode(sure)) == [outer]


def test_a_type_needs_dev_spans_to_move_its_threshold():
    shy, bold, false = Span(0, 3, "SHY"), Span(4, 6, "BOLD"), Span(7, 9, "BOLD")
    document = {shy: 0.2, bold: 0.95, false: 0.6}, (shy._replace(type="shy"), bold)
    few, many = (Decoder().fitted([document] * count, ["BOLD", "SHY"]) for count in (1, 300))
    assert list(many.decode(document[0])) == [shy, bold]
    assert list(few.thresholds.values()) == pytest.approx([THRESHOLD] * 2, abs=0.1)


def test_easy_dev_data_leaves_a_threshold_at_its_prior():
    span = Span(0, 1, "PER")
    assert 0.3 < Decoder().fitted([({span: 0.95}, (span,))] * 1000, ["PER"]).threshold("PER") < 0.5


def test_a_setting_of_the_span_tagger_asks_for_that_baseline(names_file, refusal):
    message = refusal("train", "task=ner", f"train_file={names_file}", "baseline.smoothing=0")
    assert "such as baseline=span_tagger" in message
