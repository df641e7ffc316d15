import pytest

from baselines.detox.models.truecasing import truecased, usual_spellings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ВЕРНИ КНИГУ! ОНА МОЯ. ГДЕ? НУ… ЖДУ\nДАВНО", "Верни книгу! Она моя. Где? Ну… Жду\nДавно"),
        ("Ну и ЗАЧЕМ ТЫ  ЭТО сделал?", "Ну и зачем ты  это сделал?"),
        ("5 ЛЕТ И 2.5 ЧАСА 😡 ЖДУ КОГО-ТО", "5 лет и 2.5 часа 😡 жду кого-то"),
        ("США ДАЛЕКО, А ТВЕРЬ БЛИЗКО", "США далеко, а Тверь близко"),
        ("ЭТО БЫЛ XIX ВЕК", "Это был XIX век"),
        ("@IVAN_P СМОТРИ СЮДА#ВАЖНО HTTPS://A.RU/3XY ЖЕ", "@IVAN_P смотри сюда#ВАЖНО HTTPS://A.RU/3XY же"),
        ("ПИШИ МНЕ НА I.P@MAIL.RU. ЖДУ", "Пиши мне на I.P@MAIL.RU. Жду"),
    ],
)
def test_a_shouted_passage_gets_ordinary_case(text, expected):
    assert truecased(text, {"сша": "США", "тверь": "Тверь"}) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "А В МВД РФ не знают",
        "это писал А.С. ПУШКИН",
        "в XVIII, XIX, XX веках",
        "вот https://example.com/AB/CD/EF?ID=XYZ",
    ],
)
def test_other_capitals_stay(text):
    assert truecased(text, {}) == text


def test_a_capital_counts_only_where_it_was_a_choice():
    texts = ["Поезд идёт в Тверь. Завтра в США", "ЭТО ОЧЕНЬ ДАЛЕКО", "Там Вера, и там вера"]
    assert usual_spellings([*texts, *texts, "ты СОВСЕМ неправ"]) == {"тверь": "Тверь", "сша": "США"}
