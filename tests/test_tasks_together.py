"""A segmenter's sentences, as the inputs of the tagger and of the parser."""

import csv
import json
import re
from pathlib import Path

import pytest

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.corpora import conllu
from baselines.ner.models.no_entities import NoEntities
from baselines.ner.spans import Entity
from tests.ner.reading import write

SEGMENTER = {"task": "segmentation", "baseline": "regex"}
TAGGER = {"task": "ner", "baseline": "no_entities"}
PARSER = {"task": "parsing", "baseline": "chain"}
TEXT = "@ян Жил в 🙂 Омске. Проф. Зимина  ждёт 2,5 ч."
TOKENS = [
    ["@", "ян", "Жил", "в", "🙂", "Омске", "."],
    ["Проф", "."],
    ["Зимина", "ждёт", "2", ",", "5", "ч", "."],
]
NAMES = ["Жил", "Омске", "Проф", "Зимина"]


@pytest.fixture(autouse=True)
def tagger_of_capitals(monkeypatch):
    """It would join «Омске. Проф. Зимина», if it saw them in one text."""

    def predict(self, inputs, runtime):
        name = re.compile(r"[А-Я]\w+(\. [А-Я]\w+)*")
        return {d.id: tuple(Entity(*m.span(), "X", m[0], 0.5) for m in name.finditer(d.text)) for d in inputs}

    monkeypatch.setattr(NoEntities, "predict", predict)


def segmented(name):
    workflows.predict(**SEGMENTER, input=write("post.txt", TEXT), output=name)
    return name


def parsed(file, output="out.conllu", **settings):
    workflows.predict(**PARSER, input=file, output=output, **settings)
    if output == "out.conllu":
        sentences = conllu.read(Path(output))
    else:
        rows = csv.DictReader(Path(output).read_text(encoding="utf-8-sig").splitlines(keepends=True))
        sentences = (s for row in rows for s in conllu.parse(row["conllu"].split("\n"), output))
    return [[word.form for word in sentence.words] for sentence in sentences]


@pytest.mark.parametrize("output", ["out.conllu", "out.csv"])
@pytest.mark.parametrize("name", ["cut.conllu", "cut.jsonl", "cut.csv"])
def test_the_parser_keeps_the_tokens_of_a_segmenters_file(name, output):
    assert parsed(segmented(name), output) == TOKENS
    assert not workflows.validate(task="parsing", input=name, predictions=output)


@pytest.mark.parametrize("name", ["cut.conllu", "cut.jsonl", "cut.csv"])
def test_the_tagger_answers_each_sentence_of_a_segmenters_file(name):
    workflows.predict(**TAGGER, input=segmented(name), output="out.jsonl")
    records = list(map(json.loads, Path("out.jsonl").read_text(encoding="utf-8").splitlines()))
    assert [r["text"][s["start"] : s["stop"]] for r in records for s in r["spans"]] == NAMES
    assert {span["score"] for record in records for span in record["spans"]} == {0.5}
    assert len(records) == (3 if name == "cut.conllu" else 1)
    workflows.predict(**TAGGER, input=name, output="out.csv")
    assert "Омске (X)" in Path("out.csv").read_text(encoding="utf-8")


def test_a_labelled_text_is_tagged_whole_as_evaluate_tags_it():
    record = {"text": "Омск. Тверь", "sentences": ["Омск.", "Тверь"]}
    records = [record, record | {"spans": []}, record | {"label": "good"}]
    answers = workflows.predict(**TAGGER, input=write("a.jsonl", records))
    assert list(map(len, answers.values())) == [2, 1, 2]


def test_loaded_models_take_a_segmenters_answers_and_count_in_the_whole_text():
    segmenter, tagger, parser = (baselines.load(**system) for system in (SEGMENTER, TAGGER, PARSER))
    sentences = segmenter(TEXT)
    entities = tagger(sentences)
    assert [[TEXT[e.start : e.stop] for e in own] for own in entities] == [NAMES[:2], ["Проф"], ["Зимина"]]
    assert [entity.text for own in entities for entity in own] == NAMES
    assert parser(sentences) == parser(TEXT, segmenter=segmenter)
    assert [[TEXT[word.start : word.stop] for word in own] for own in parser(iter(sentences))] == TOKENS
    for model in (tagger, parser):
        assert model(sentences[2]) == model(sentences)[2]
        assert model(segmenter([" ", TEXT])) == [[], model(sentences)]


def test_a_loaded_parser_takes_lists_of_tokens():
    parser = baselines.load(**PARSER)
    first, empty, text = parser([["т. е.", "Да.", "Нет"], [], "Да. Нет"])
    assert [(word.text, word.start, word.head) for word in first] == [
        ("т. е.", 0, 0),
        ("Да.", 6, 1),
        ("Нет", 10, 2),
    ]
    assert (empty, len(text)) == ((), 2)
    for tokens in (["Да", ""], ["Да", 1], [["Да"]]):
        with pytest.raises(UserError, match="is no list of tokens"):
            parser([tokens])
    with pytest.raises(UserError, match="Give a string"):
        baselines.load(**SEGMENTER)([["Да"]])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([{"tokens": ["Да.", "Нет"]}, {"tokens": []}], [["Да.", "Нет"]]),
        ([{"id": "a", "tokens": [["Да."], ["т. е."]]}], [["Да."], ["т. е."]]),
        ([{"text": "Да. Нет", "tokens": [{"text": "Да"}, {"text": ".Нет"}]}], [["Да", ". Нет"]]),
        ([{"text": "Да. Нет ну", "sentences": ["Да. Нет", "ну"]}], [["Да", ".", "Нет"], ["ну"]]),
        ([{"text": "Да. Нет", "tokens": 3, "sentences": 2, "segmenter": "a"}], [["Да", "."], ["Нет"]]),
        ("id,tokens\na,\"['Да.', 'Нет']\"\n", [["Да.", "Нет"]]),
    ],
)
def test_the_parser_reads_lists_of_tokens_or_sentences(content, expected):
    file = write("a.csv" if isinstance(content, str) else "a.jsonl", content)
    assert parsed(file) == expected


def test_the_cuts_of_one_column_are_not_those_of_another():
    file = write("a.jsonl", [{"title": "Омск. Да", "text": "Нет", "sentences": ["Нет"]}])
    assert parsed(file, text_column="title") == [["Омск", "."], ["Да"]]
    assert workflows.predict(**TAGGER, input=file, text_column="title") == {"1": ((0, 8, "X"),)}


@pytest.mark.parametrize(
    ("system", "record", "message"),
    [
        (TAGGER, {"text": "Да. Нет", "sentences": ["Да."]}, '"sentences" must have every character'),
        (TAGGER, {"text": "Да", "sentences": [1]}, '"sentences" has 1. Write'),
        (PARSER, {"text": "Да", "tokens": ["да"]}, '"tokens" must have every character'),
        (PARSER, {"text": "а б", "tokens": ["а", "б"], "sentences": ["а", "б"]}, ".* in different places"),
        (PARSER, {"tokens": [["Да"], "Нет"]}, '"tokens" has Нет'),
        (PARSER, {"tokens": "Да"}, 'there is no "text"'),
    ],
)
def test_cuts_that_do_not_fit_are_refused_at_their_line(system, record, message):
    with pytest.raises(UserError, match=f"a.jsonl, line 1: {message}"):
        workflows.predict(**system, input=write("a.jsonl", [record]))
