"""The three segmenters, and the answers of a loaded one."""

import json
import random
import shutil
from itertools import product
from pathlib import Path

import pytest
import razdel

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files.sentenizer import sentenize
from baselines.core.files.tokenizer import tokenize
from baselines.core.interfaces import Examples
from baselines.corpora import conllu
from baselines.segmentation.formats.records import forms
from baselines.segmentation.models.boundary_classifier import BoundaryClassifier
from baselines.segmentation.models.rules import Razdel, Regex
from baselines.segmentation.segments import SENTENCE, Text
from tests.segmentation.treebanks import TASK, write


def split(baseline, text, kind="running"):
    answer = baseline.predict([Text("1", text, kind)], None)["1"]
    return [" ".join(tokens) for tokens in forms(text, answer)]


def loaded(run, **settings):
    (baseline := BoundaryClassifier(**settings)).load(run / "model")
    return baseline


def trained(*sentences, baseline=None):
    (baseline := baseline or BoundaryClassifier()).prepare(TASK.read_examples(write("train", *sentences)))
    return baseline


def test_a_loaded_model_gives_offsets_into_the_whole_text():
    text = "🙂 Да.\r\n Кто-то ушёл."
    first, second = baselines.load(task="segmentation", baseline="razdel")(text)
    assert (first.start, first.stop, first.text) == (0, 5, "🙂 Да.")
    assert (second.start, second.stop, second.text) == (8, 20, "Кто-то ушёл.")
    assert second.tokens == [(8, 14, "Кто-то"), (15, 19, "ушёл"), (19, 20, ".")]
    assert [text[token.start : token.stop] for token in first.tokens] == [t.text for t in first.tokens]


def test_the_regular_expression_is_plain():
    assert split(Regex(), "Кто-то в г. Туле?! 2,5") == ["Кто-то в г .", "Туле ? !", "2 , 5"]


def test_a_text_that_is_one_sentence_is_only_tokenised(segmenter_run):
    for baseline in (Razdel(), Regex(), loaded(segmenter_run)):
        assert split(baseline, "Он ушёл. Она спит.") == ["Он ушёл .", "Она спит ."]
        assert split(baseline, "Он ушёл. Она спит.", SENTENCE) == ["Он ушёл . Она спит ."]


def test_the_classifier_learns_conventions_that_razdel_lacks(segmenter_run):
    ours, theirs = (
        workflows.evaluate(task="segmentation", dataset="sample", split="test", **system)["scores"]
        for system in ({"run": segmenter_run}, {"baseline": "razdel"})
    )
    assert ours["token_errors"] < theirs["token_errors"] / 2
    assert split(loaded(segmenter_run), "@ivan_9 жду #фото") == ["@ivan_9 жду #фото"]


def test_it_learns_tokens_with_spaces_and_scripts_without():
    baseline = trained(*["北京|很|大|。", "他|在|北京|。"] * 10)
    assert split(baseline, "他在北京。北京很大。") == ["他 在 北京 。", "北京 很 大 。"]
    Path("gold.jsonl").write_text(
        '{"text": "до 600 000 лет", "tokens": [["до", "600 000", "лет"]]}\n' * 5, "utf-8"
    )
    (baseline := BoundaryClassifier()).prepare(TASK.read_examples(Path("gold.jsonl")))
    assert baseline.predict([Text("1", "до 250 000 лет")], None)["1"] == (((0, 2), (3, 10), (11, 14)),)


def test_it_warns_of_boundaries_that_it_cannot_learn(caplog):
    trained("I do|n't know|.")
    assert "1 of the 5 gold tokens start inside a word" in caplog.text


def test_line_breaks_and_thresholds_decide_sentences(segmenter_run):
    text = "мы ждали\r\nего под\r\n \r\nнавесом"
    assert split(loaded(segmenter_run), text) == ["мы ждали его под", "навесом"]
    assert split(loaded(segmenter_run, split_lines=True), text) == ["мы ждали", "его под", "навесом"]
    assert len(split(loaded(segmenter_run, other_threshold=0), text)) == 5
    assert len(split(loaded(segmenter_run, razdel_threshold=1), "Он ушёл. Она спит.")) == 1


def test_fine_tuning_learns_a_convention_and_keeps_the_others(segmenter_run):
    baseline = trained(*["Кто|-|то ушёл|."] * 5, baseline=loaded(segmenter_run))
    assert split(baseline, "Кто-то ждёт #фото") == ["Кто - то ждёт #фото"]


def test_cross_validation_scores_boundaries_that_were_held_out():
    """Each pair of letters has a convention of its own, so only memory can get it right."""
    rng = random.Random(0)
    pairs = [f"{a}{b}{rng.choice(['|', ''])}+" for a, b in product("абвгде", "жзиклмн")]
    examples = TASK.read_examples(write("train", " ".join(pairs)))
    (baseline := BoundaryClassifier()).prepare(examples)
    assert baseline.predict(examples.inputs, None) == examples.gold
    rows = TASK.metric.statistics(examples, baseline.tune(examples, None))
    assert TASK.metric.summarize(rows.values())["token_f1"] < 0.8


def test_a_long_text_is_split_as_its_parts_are(segmenter_run):
    assert split(loaded(segmenter_run), "Мы ждали его. " * 6000) == ["Мы ждали его ."] * 6000


def test_bad_settings_data_and_weights_are_refused(segmenter_run, tmp_path):
    with pytest.raises(UserError, match="at least 2"):
        BoundaryClassifier(folds=1)
    with pytest.raises(UserError, match="no tokens"):
        BoundaryClassifier().prepare(Examples([Text("1", " ")], {"1": ()}))
    run = shutil.copytree(segmenter_run, tmp_path / "run")
    for content, message in (({"format_version": 2}, "format version 2"), ({"format_version": 1}, "damaged")):
        (run / "model/weights.json").write_text(json.dumps(content))
        with pytest.raises(UserError, match=message):
            loaded(run)


@pytest.mark.parametrize("baseline", ["razdel", "regex"])
def test_the_rules_end_a_sentence_at_a_blank_line(baseline):
    sentences = baselines.load(task="segmentation", baseline=baseline)("\n\nПогода\r\n\r\nШёл\nснег.\n\n")
    assert [sentence.text for sentence in sentences] == ["Погода", "Шёл\nснег."]


def test_the_output_for_udeval_has_a_tree_in_each_sentence():
    Path("a.txt").write_text("Шёл снег. Да", encoding="utf-8")
    workflows.predict(
        task="segmentation", baseline="razdel", input="a.txt", format="udeval", output="a.conllu"
    )
    assert [[row.head for row in s.rows] for s in conllu.read(Path("a.conllu"))] == [["0", "1", "2"], ["0"]]


def test_sentences_are_razdels_but_its_rules_get_no_copy_of_a_long_one(monkeypatch):
    pieces, chance = (
        ["1", "II", "а", "г", "Слово", ".", ".", ")", "»", ":)", " ", " ", "\n"],
        random.Random(0),
    )
    for text in ("".join(chance.choices(pieces, k=size)) for size in range(40) for _ in range(20)):
        assert list(sentenize(text)) == list(razdel.sentenize(text))
    copied = []
    monkeypatch.setattr(sentenize, "rules", [lambda at: copied.append(len(at.buffer)), *sentenize.rules])
    assert len(split(Razdel(), "слово г. " * 200)) == 1
    assert max(copied) < 30


def test_tokens_are_razdels():
    pieces = ["1", "а", "Слово", "ab", "yahoo", *"β\u0301ſ٣😀.,:;=!?…«»()-—_/*   \n\xa0"]
    chance = random.Random(0)
    for text in ("".join(chance.choices(pieces, k=size)) for size in range(16) for _ in range(200)):
        assert tokenize(text) == [(token.start, token.stop) for token in razdel.tokenize(text) if token.text]
