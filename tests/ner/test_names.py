"""Predictions that give names and no offsets."""

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.ner.formats.names import find_names
from tests.ner.reading import gold, predicted, write


def marked(text, *names):
    """Take names as `name/TYPE`, and give the text with each span in brackets."""
    spans, missing = find_names(text, (name.split("/") for name in names))
    for start, stop, type in reversed(spans):
        text = f"{text[:start]}[{text[start:stop]}/{type}]{text[stop:]}"
    return (text, missing) if missing else text


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("Омск, Омский, ТОмск и Омск", "Омск", "[Омск/X], Омский, ТОмск и [Омск/X]"),
        ("🙂Омск❤️Омск-2 #Омск_ Омск2", "Омск", "🙂[Омск/X]❤️[Омск/X]-2 #[Омск/X]_ Омск2"),
        ("我在北京大学", "北京", "我在[北京/X]大学"),
        ("私はIBMで働く", "IBM", "私は[IBM/X]で働く"),
        ("C++11 и C++", "C++", "[C++/X]11 и [C++/X]"),
        ("Орёл и орёл", "Орёл", "[Орёл/X] и орёл"),
        ("ОРЁЛ и орел", "Орёл", "[ОРЁЛ/X] и [орел/X]"),
        ("Оре\u0308л.", "Орел", "[Оре\u0308л/X]."),
        ("Омский омск", "Омск", "Омский [омск/X]"),
        ("İß  Лев\r\n Толстой!", " лев  толстой ", "İß  [Лев\r\n Толстой/X]!"),
        ("Die Straße", "STRASSE", "Die [Straße/X]"),
        ("哈哈哈", "哈哈", "[哈哈/X]哈"),
    ],
)
def test_a_name_marks_each_of_its_occurrences_as_whole_words(text, name, expected):
    assert marked(text, f"{name}/X") == expected


def test_names_that_the_text_lacks_are_given_back_once():
    text = "Андреи\u0306 и Ом\u00adск, ß"
    assert marked(text, "Андреи/A", "Ом/A", "s/A", "Ом/B", "/A", " /A") == (
        text,
        ["Андреи", "Ом", "s", "", " "],
    )


def test_a_longer_name_wins_only_where_it_stands():
    names = ["Омск/LOC", "Газпром Омск/ORG"]
    assert marked("Газпром Омск и Омск", *names) == "[Газпром Омск/ORG] и [Омск/LOC]"
    assert marked("Газпром Омск", *names) == "[Газпром Омск/ORG]"
    assert marked("a b c d", "a b/A", "b c d/B", "c/C") == "a [b c d/B]"
    assert marked("Apple", "APPLE/A", "Apple/B") == "[Apple/B]"


@pytest.mark.parametrize(
    ("types", "expected"),
    [("AB", "AB"), ("BA", "BA"), ("A", "AA"), ("ACB", "AB"), ("ABCD", "AA")],
)
def test_types_go_in_order_to_a_name_that_is_listed_as_often_as_it_occurs(types, expected):
    names = [f"Лена/{type}" for type in types]
    found = marked("Лена, банк Лена, Лена", *names, "банк Лена/ORG")
    assert found == "[Лена/{}], [банк Лена/ORG], [Лена/{}]".format(*expected)


GOLD = [
    {
        "id": "d1",
        "text": "Зоя едет в Омск. Омск!",
        "spans": [[0, 3, "PER"], [11, 15, "LOC"], [17, 21, "LOC"]],
    },
    {"id": "d2", "text": "Шёл дождь.", "spans": []},
]
NAMES = [{"text": "Омск", "type": "LOC"}, {"text": "Зоя", "label": "PER", "start": None, "end": None}]


@pytest.mark.parametrize("key", ["entities", "spans", "prediction"])
def test_a_file_of_names_is_scored_and_one_warning_counts_the_invented_ones(key, caplog):
    invented = [{"text": "Тверь", "type": "LOC"}]
    mine = write("mine.jsonl", [{"id": "d2", key: invented}, {"id": "d1", key: NAMES + invented}])
    result = workflows.evaluate(task="ner", gold=write("gold.jsonl", GOLD), predictions=mine)
    assert result["scores"]["span_f1"] == 1
    [warning] = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert "left out 2 names that their texts lack" in warning
    assert "mine.jsonl, line 1: 'Тверь'" in warning


def test_names_may_stand_in_a_table_or_beside_tokens():
    path = write("gold.conll", "Зоя B-PER\nспит O\n")
    table = write("mine.csv", 'text,entities\nЗоя спит,"[{""text"": ""зоя"", ""type"": ""PER""}]"\n')
    tokens = write("mine.jsonl", [{"tokens": ["Зоя", "спит"], "entities": NAMES[1:]}])
    assert predicted(table, path) == predicted(tokens, path) == gold(path)


def test_gold_and_a_record_that_has_other_offsets_are_never_read_by_names():
    with pytest.raises(UserError, match=r"names\.jsonl, line 1: .* is not a span"):
        gold(write("names.jsonl", [{"text": "Зоя едет в Омск", "entities": NAMES}]))
    for spans in ([*NAMES, [0, 3, "PER"]], [{"text": "Омск", "type": "LOC", "start": 11}]):
        with pytest.raises(UserError, match=r"mine\.jsonl, line 1: .* is not a span"):
            predicted(write("mine.jsonl", [{"id": "d1", "spans": spans}, GOLD[1]]), write("g.jsonl", GOLD))
