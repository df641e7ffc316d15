import pytest

from baselines.detox.truecasing import truecased, usual_spellings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ВЕРНИ МНЕ КНИГУ! ОНА МОЯ", "Верни мне книгу! Она моя"),
        ("Ну и ЗАЧЕМ ТЫ  ЭТО сделал?", "Ну и зачем ты  это сделал?"),
        ("ЖДУ 2 ЧАСА 😡 КОГО-ТО", "Жду 2 часа 😡 кого-то"),
        ("США ДАЛЕКО, А ТВЕРЬ БЛИЗКО", "США далеко, а Тверь близко"),
        ("Он служит в МВД РФ", "Он служит в МВД РФ"),
        ("", ""),
    ],
)
def test_only_a_shouted_passage_changes(text, expected):
    assert truecased(text, {"сша": "США", "тверь": "Тверь"}) == expected


def test_a_capital_counts_only_where_it_was_a_choice():
    texts = ["Поезд идёт в Тверь. Завтра в США", "ЭТО ОЧЕНЬ ДАЛЕКО", "Там Вера, и там вера"]
    assert usual_spellings(texts) == {"тверь": "Тверь", "сша": "США"}
