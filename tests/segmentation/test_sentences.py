"""Sentences that come with no tokens."""

import json
from pathlib import Path

import pytest

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.segmentation.segments import Untokenised, sentences_of
from tests.segmentation.test_formats import saved
from tests.segmentation.treebanks import SAMPLE, TASK, write

GOLD = ["Паром ушёл в семь.", "Мы ждали на ул. Речной.", "Было холодно."]
MINE = ["Паром ушёл в семь.", "Мы ждали на ул.", "Речной.", "Было холодно."]
TEXT = " ".join(GOLD)
FORMS = {
    "lines.txt": lambda sentences: "\r\n\r\n".join(sentences),
    "list.json": lambda sentences: json.dumps(sentences, indent=1),
    "list.txt": json.dumps,
    "records.jsonl": lambda sentences: json.dumps({"text": TEXT, "sentences": sentences}),
    "objects.jsonl": lambda sentences: json.dumps(
        {"text": TEXT, "sentences": [{"text": s} for s in sentences]}
    ),
    "list.tsv": lambda sentences: f"text\tsentences\n{TEXT}\t{sentences}\n",
    "lines.csv": lambda sentences: f'text,sentences\n{TEXT},"' + "\n".join(sentences) + '"\n',
}


def file_of(form, side, sentences):
    name = f"{side}-{form}"
    return write(name, *sentences) if form == "tokens.conllu" else saved(name, FORMS[form](sentences))


def sample_lines(split):
    examples = TASK.read_examples(SAMPLE / f"{split}.conllu")
    sentences = sentences_of(examples.inputs[0].text, examples.gold["1"])
    return saved(f"{split}.txt", "\n".join(sentence.text for sentence in sentences))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("other", ["lines.txt", "tokens.conllu"])
def test_either_side_may_lack_tokens(form, other):
    for gold, mine in ((form, other), (other, form)):
        files = {"gold": file_of(gold, "gold", GOLD), "predictions": file_of(mine, "mine", MINE)}
        scores = workflows.evaluate(task="segmentation", **files)["scores"]
        assert scores["sentence_f1"] == pytest.approx(4 / 7)
        assert [name for name in scores if "token" in name] == []


@pytest.mark.parametrize("format", TASK.formats)
def test_they_still_lack_tokens_when_they_are_read_back(format):
    examples = TASK.read_examples(file_of("lines.txt", "gold", GOLD))
    TASK.write_predictions(Path("answers"), examples, examples.gold, format)
    TASK.write_examples(Path("gold.jsonl"), TASK.join_pieces(TASK.cut_into_pieces(examples)))
    for gold in (
        TASK.read_predictions(Path("answers"), examples.inputs),
        TASK.read_examples(Path("answers")).gold,
        TASK.read_examples(Path("gold.jsonl")).gold,
    ):
        assert gold == examples.gold
        assert isinstance(gold["1"], Untokenised)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Да\n.\n\nНет\n", "a token on each line"),
        ("Да PART O\n. PUNCT O\n", "a token on each line"),
        ('[["Да", "."]]', "not one list of sentences"),
        ('{"text": "Да. Нет", "sentences": ["Да.", ["Нет"]]}', "a list of strings for each sentence"),
        ('{"text": "Да. Нет", "sentences": ["Да."]}', "the text goes on: 'Нет'"),
        ('{"text": "Да", "sentences": ["Да"]}\n{"text": "Ну", "tokens": [["Ну"]]}', "id 1 has none"),
    ],
)
def test_what_is_not_sentences_alone_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        TASK.read_examples(saved("gold.txt", text))


def test_a_new_model_learns_the_sentences_and_takes_razdels_tokens():
    run = workflows.train(task="segmentation", train_file=sample_lines("train"))
    answers = workflows.predict(run=run, input=SAMPLE / "train.conllu", output="mine.conllu")
    assert workflows.evaluate(run=run, gold="train.txt")["scores"]["sentence_f1"] > 0.9
    assert len(answers["1"]) > 30
    against = workflows.evaluate(task="segmentation", baseline="razdel", gold="mine.conllu")
    assert against["scores"]["token_f1"] > 0.98


def test_sentences_do_not_undo_the_tokens_that_a_model_has_learned():
    tokens = write("posts.conllu", *["@anna ждёт #фото|.", "Вот #поезд|, @oleg|!"] * 10)
    lines = saved("posts.txt", "@anna ждёт #фото.\nВот #поезд, @oleg!\n" * 100)
    first = workflows.train(task="segmentation", train_file=tokens, run_dir="first")
    for name, settings in {
        "tuned": {"init_from": first, "train_file": lines},
        "mixed": {"task": "segmentation", "train_file": [tokens, lines]},
    }.items():
        [sentence] = baselines.load(workflows.train(**settings, run_dir=name))("@anna ждёт #фото.")
        assert [token.text for token in sentence.tokens] == ["@anna", "ждёт", "#фото", "."]


def test_a_report_compares_them_with_a_system_that_has_tokens(segmenter_run):
    settings = {"task": "segmentation", "gold": SAMPLE / "dev.conllu", "cost": False, "output": "report.md"}
    workflows.report(sample_lines("dev"), segmenter_run, **settings)
    assert "sentence_f1" in Path("report.md").read_text(encoding="utf-8")


def test_inspect_splits_them_and_measures_agreement():
    workflows.inspect(task="segmentation", gold=sample_lines("train"), split_dir="data")
    splits = (TASK.read_examples(Path(f"data/{name}.jsonl")) for name in ("train", "dev", "test"))
    parts = [gold for split in splits for gold in split.gold.values()]
    assert all(isinstance(part, Untokenised) for part in parts)
    assert sum(map(len, parts)) == len(TASK.read_examples(Path("train.txt")).gold["1"])
    files = [file_of("lines.txt", "anna", GOLD), file_of("lines.txt", "oleg", MINE)]
    [pair] = workflows.inspect(task="segmentation", annotators=files).agreement.pairs
    assert pair.scores == {"sentence_f1": pytest.approx(4 / 7)}
