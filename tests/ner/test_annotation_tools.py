"""Exports of doccano, Prodigy and spaCy, JSON arrays, and tags in unusual spellings."""

import json
from pathlib import Path

import pyarrow.parquet
import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.ner.task import NerTask
from tests.ner.reading import TASK, gold, predicted, source, texts, write

TEXT, EMPTY = "Зоя Лапина живёт в Твери.", "Дождь."
TRIPLES = [[0, 10, "PER"], [19, 24, "LOC"]]
OBJECTS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]
OFFSETS = [{"id": 7, "label": label, "start_offset": a, "end_offset": b} for a, b, label in TRIPLES]
TOKENS = [{"id": 0, "start": 0, "end": 3}]
WANTED = {"1": [("Зоя Лапина", "PER"), ("Твери", "LOC")], "2": []}
EXPORTS = {
    "doccano": [
        {"id": 1, "text": TEXT, "label": TRIPLES, "Comments": []},
        {"id": 2, "text": EMPTY, "label": []},
    ],
    "doccano with relations": [
        {"id": 1, "text": TEXT, "entities": OFFSETS, "relations": [{"from_id": 7, "to_id": 7, "type": "in"}]},
        {"id": 2, "text": EMPTY, "entities": [], "relations": []},
    ],
    "Prodigy": [
        {"text": TEXT, "tokens": [{"text": "Зоя", **TOKENS[0]}], "spans": OBJECTS, "answer": "accept"},
        {"text": EMPTY, "tokens": [{"text": "Дождь"}], "_input_hash": -5, "answer": "accept"},
    ],
    "spaCy": [
        {"text": TEXT, "ents": OBJECTS, "tokens": TOKENS},
        {"text": EMPTY, "ents": [], "tokens": TOKENS},
    ],
    "spaCy, with no ents set": [{"text": TEXT, "ents": OBJECTS}, {"text": EMPTY, "tokens": TOKENS}],
    "spaCy's groups": [{"text": TEXT, "spans": {"sc": OBJECTS}}, {"text": EMPTY, "spans": {"sc": []}}],
    "spaCy's pairs": [[TEXT, {"entities": TRIPLES}], [EMPTY, {"entities": []}]],
}
FORMS = {
    "lines": lambda records: records,
    "an array": json.dumps,
    "an indented array": lambda records: json.dumps(records, indent=2),
}


@pytest.mark.parametrize("name", ["export.json", "stdin.txt"])
@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_serves_as_inputs_gold_and_predictions(tool, name):
    for form, save in FORMS.items():
        path = write(name, save(EXPORTS[tool]))
        assert texts(path) == {"1": TEXT, "2": EMPTY}, form
        assert gold(path) == predicted(path, path) == WANTED, form


def test_doccano_counts_an_emoji_as_two_and_other_offsets_need_a_setting():
    def export(start):
        return write(
            "a.jsonl", [{"text": "🎉🎉🎉 Ура, в Твери сегодня", "label": [[start, start + 5, "LOC"]]}]
        )

    assert gold(export(14)) == {"1": [("Твери", "LOC")]}
    with pytest.raises(UserError, match="read_as=jsonl"):
        gold(export(11))
    assert gold(source("a.jsonl", "jsonl")) == {"1": [("Твери", "LOC")]}


def test_what_prodigys_user_declined_is_no_gold_but_may_be_predicted(caplog):
    spans = [OBJECTS[0], OBJECTS[1] | {"answer": "reject"}]
    records = [{"text": f"{TEXT} {a}", "spans": spans, "answer": a} for a in ("reject", "accept", "ignore")]
    path = write("a.jsonl", records)
    assert gold(path) == {"2": WANTED["1"][:1]}
    assert "left out 2 documents" in caplog.text
    for answers in ([{"id": id, "spans": []} for id in texts(path)], [{"spans": []}] * 3, [{"spans": []}]):
        assert predicted(write("mine.jsonl", answers), path) == {"2": []}


def tagged(tags, separator=" "):
    words = ["Зоя", "Лапина", "живёт", "в", "Твери", "", "Дождь"]
    return "".join(
        f"{w}{separator}{t}\n" if w else "\n" for w, t in zip(words, [*tags, "", tags[2]], strict=True)
    )


@pytest.mark.parametrize(
    ("tags", "types"),
    [
        ("B I O O B", ["ENTITY"] * 2),
        ("B E O O S", ["ENTITY"] * 2),
        ("PER PER O O LOC", ["PER", "LOC"]),
        ("PER PER 0 0 LOC", ["PER", "LOC"]),
        ("B-PER I-PER 0 0 B-LOC", ["PER", "LOC"]),
        ("person person O O geo-loc", ["person", "geo-loc"]),
        ("PER-B PER-I O O LOC-B", ["PER", "LOC"]),
        ("B.PER I.PER O O B.LOC", ["PER", "LOC"]),
    ],
)
def test_tags_may_lack_a_prefix_or_a_type(tags, types):
    tags, wanted = tags.split(), list(zip(["Зоя Лапина", "Твери"], types, strict=True))
    for path in (write("a.txt", tagged(tags)), write("a.csv", "word,tag\n" + tagged(tags, ","))):
        assert gold(path) == {"1": wanted, "2": []}
        assert texts(path) == {"1": TEXT[:-1], "2": "Дождь"}
    assert gold(write("a.jsonl", [{"tokens": TEXT[:-1].split(), "ner_tags": tags}])) == {"1": wanted}


@pytest.mark.parametrize("line", ["My corpus\n", "Нижний Новгород LOC\n", "Омск 0\n"])
def test_a_slip_does_not_become_a_bare_type(line):
    with pytest.raises(UserError, match="line 1: expected a token"):
        gold(write("a.conll", line + tagged(["PER", "PER", "O", "O", "LOC"])))


def test_records_of_tokens_share_one_spelling_of_tags():
    def records(*tags):
        return write("a.jsonl", [{"tokens": ["Омск"], "ner_tags": [tag]} for tag in tags])

    assert gold(records("L", "PER")) == {"1": [("Омск", "L")], "2": [("Омск", "PER")]}
    with pytest.raises(UserError, match="line 1: 'BPER' is not a tag"):
        gold(records("BPER", "B-PER"))


def label_studio(data, *results):
    return write("a.json", [[{"id": 1, "data": data, "annotations": [{"result": list(results)}]}]])


def test_a_label_studio_taxonomy_gives_a_type_to_a_span_that_has_no_label():
    values = [
        {"start": 0, "end": 10, "taxonomy": [["Poet"]]},
        {"start": 0, "end": 10, "labels": ["PER"]},
        {"start": 19, "end": 24, "taxonomy": [["LOC", "City"]]},
    ]
    path = label_studio({"text": TEXT}, *({"value": value} for value in values))
    assert gold(path) == {"1": [("Зоя Лапина", "PER"), ("Твери", "LOC/City")]}


def test_label_studios_text_is_the_one_that_the_spans_point_into():
    data, value = {"text": EMPTY, "Title": TEXT}, {"start": 0, "end": 3, "labels": ["PER"]}
    results = [{"to_name": name, "value": value} for name in ("Title", "text")]
    assert gold(label_studio(data, results[0])) == {"1": [("Зоя", "PER")]}
    with pytest.raises(UserError, match="several texts of a task: 'Title', 'text'"):
        gold(label_studio(data, *results))
    for address in ("/data/upload/1/a.txt", "s3://corpus/a.txt"):
        with pytest.raises(UserError, match="is the address of a file"):
            gold(label_studio({"text": address}, results[1]))


@pytest.fixture
def numbered():
    record = {"tokens": TEXT[:-1].split(), "ner_tags": [1, 2, 0, 0, 3]}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record]), "a.parquet")
    table = write("a.tsv", f"tokens\tner_tags\n{record['tokens']}\t{record['ner_tags']}\n")
    return [write("a.jsonl", [record]), Path("a.parquet"), table, write("a.txt", tagged(record["ner_tags"]))]


def test_numbers_for_tags_need_their_names(numbered):
    for path in numbered:
        assert gold(path, NerTask("ner", ["O", "B-PER", "I-PER", "B-LOC"]))["1"] == WANTED["1"]
        assert next(iter(NerTask("ner", ["O"]).stream_inputs(path))).text == TEXT[:-1]
        for task in (TASK, NerTask("ner", ["O", "B-PER", "I-PER"])):
            with pytest.raises(UserError, match=r"labels=\[O,B-PER"):
                gold(path, task)


def test_the_names_of_tags_are_a_setting(numbered):
    labels = "labels=[O,B-PER,I-PER,B-LOC]"
    run = workflows.train("task=ner", "baseline=no_entities", labels, train_file="a.jsonl", dev_file="a.txt")
    assert workflows.evaluate(run=run)["scores"]["f1_loc"] == 0
    assert workflows.evaluate(labels, run=run, gold="a.jsonl")["scores"]["f1_loc"] == 0


def test_label_studio_annotators_who_disagree_are_refused():
    def annotation(author, start):
        return {"completed_by": author, "result": [{"value": {"start": start, "end": 10, "labels": ["LOC"]}}]}

    def export(*annotations):
        return write("a.json", json.dumps([{"data": {"text": "Клуб Омска"}, "annotations": annotations}]))

    assert gold(export(annotation(1, 5), annotation(2, 5))) == {"1": [("Омска", "LOC")]}
    with pytest.raises(UserError, match="several authors"):
        gold(export(annotation(1, 0), annotation(2, 5)))
