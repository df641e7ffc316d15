"""The linker that needs no training. The names and their answers are model-written."""

from functools import cache
from itertools import product
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.linking.models.index.names import Names
from baselines.linking.models.untrained.ranking import Ranking
from baselines.linking.models.untrained.words import likeness, spelt_by, words_of
from baselines.linking.records import NIL, Assertion, Document, Entry, Mention
from tests.runs import imported_by

DESCRIPTIONS = {
    "Bank of Japan": "central bank in Tokyo",
    "University of Hamburg": "university in Germany",
    "Lake Baikal": "deep lake in Siberia",
    "Berlin": "capital of Germany",
    "Mercury": "The smallest planet",
    "Michigan": "a state",
}
FORMS = {
    "Bank of Japan": ["the Bank of Japan's", "Bank of Japn", "Central Bank of Japan", "BOJ", "Bnak of Japan"],
    "University of Hamburg": ["Hamburg University", "Univ. of Hamburg", "Universty of Hamburg"],
    "Lake Baikal": ["Baikal", "Lake Baykal", "Байкал"],
    "Berlin": ["Berlinn", "Berlim", "Brelin", "the city of Berlin"],
    "Mercury": ["the planet Mercury"],
    "Barack Obama": [
        "Obama",
        "obama",
        "B. Obama",
        "President Obama",
        "Barack Hussein Obama",
        "Obama, Barack",
    ],
    "Ludwig van Beethoven": ["Beethoven"],
    "Massachusetts Institute of Technology": ["MIT", "M.I.T."],
    "United Nations Security Council": ["UN Security Council", "Security Council"],
    "Saint Petersburg": ["St Petersburg", "St. Petersburg"],
    "Apple Inc.": ["Apple", "Apple Corporation"],
    "Антон Павлович Чехов": ["Чехова", "А. П. Чехов", "Антоном Чеховым", "Чехав"],
    "Московский государственный университет": ["МГУ", "Московского университета"],
    "Государственная дума": ["Госдумы", "Государственной думе"],
    "Банк Японии": ["Банком Японии", "Банк Япоинии"],
    "озеро Селигер": ["Селигере"],
    "北京大学": ["北大", "北京大學", "中国北京大学"],
    "清华大学": ["清华"],
    "贝拉克·奥巴马": ["奥巴马", "歐巴馬"],
    "贝加尔湖": ["贝加尔"],
    "上海浦东国际机场": ["浦东机场", "上海浦东国际机厂"],
    "中华人民共和国教育部": ["教育部"],
}
OTHER_NAMES = [
    *("Michigan", "Bank of Ireland", "Australia", "Nigeria", "Iran", "New York", "Apollo 11", "Henry VIII"),
    *(
        "Lake Victoria",
        "France",
        "Deutsche Bank",
        "Manchester United",
        "Томский университет",
        "Австралия",
        "日本银行",
        "北京西站",
    ),
    *("京都大学", "中国农业银行", "北京市第一中学", "南京"),
]
STRANGERS = [
    *("Bank of Spain", "Bank of Tokyo", "University of Tokyo", "Lake Ladoga", "Michelle Obama", "Japan"),
    *(
        "Hamburg",
        "Hamburg Airport",
        "Berlin Wall",
        "Manchester City",
        "Bank",
        "Bank of Iceland",
        "Austria",
        "Niger",
        "Iraq",
    ),
    *(
        "York",
        "New Delhi",
        "Apollo 13",
        "Henry VII",
        "Queen Victoria",
        "President of France",
        "Lake Michigan",
    ),
    *("California Institute of Technology", "Банк Испании", "Япония", "Омский университет", "озеро Ильмень"),
    *(
        "Михаил Чехов",
        "Казанский государственный университет",
        "Австрия",
        "东京大学",
        "南京大学",
        "西班牙银行",
    ),
    *(
        "北京南站",
        "北京银行",
        "北京师范大学",
        "中国工商银行",
        "北京市第二中学",
        "上海虹桥国际机场",
        "米歇尔·奥巴马",
    ),
    *("中华人民共和国外交部", "大学", "拉多加湖"),
]


@cache
def ranking(is_large):
    names = [*FORMS, *OTHER_NAMES]
    if is_large:
        places = map(
            "".join, product("BDGKLTZ", ["arv", "osk", "ulm", "eng"], ["ia", "on", "ek", "uz", "ad"])
        )
        kinds = "Bank of {}", "University of {}", "Lake {}", "{} Airport"
        names += [kind.format(place) for place, kind in product(places, kinds)]
        names += map(
            "".join, product("安宝昌德福广河金兰宁", "川阳州平原山城江林泉丰", ["大学", "银行", "湖"])
        )
    described = {name: (Assertion("description", text),) for name, text in DESCRIPTIONS.items()}
    return Ranking(Names.build([Entry(name, name, (), described.get(name, ())) for name in names]), 20)


def answers(*names, is_large=False):
    """Link the names as the mentions of one document."""
    text, mentions = "", []
    for name in names:
        mentions.append(Mention(str(len(mentions)), len(text), len(text) + len(name)))
        text += f"{name}; "
    return list(ranking(is_large).link([Document("1", text, tuple(mentions))])["1"].values())


@pytest.mark.parametrize("is_large", [False, True])
def test_a_name_that_only_shares_a_word_is_nil(is_large):
    linked = {name: answers(name, is_large=is_large)[0].entity for name in STRANGERS}
    assert linked == dict.fromkeys(STRANGERS, NIL)


@pytest.mark.parametrize("is_large", [False, True])
def test_inflections_typos_abbreviations_and_surnames_link(is_large):
    wanted = {form: name for name, forms in FORMS.items() for form in forms}
    assert {form: answers(form, is_large=is_large)[0].entity for form in wanted} == wanted


def test_a_surer_name_scores_higher():
    def score(name):
        return next(c.score for c in answers(name)[0].candidates if c.entity == "Barack Obama")

    assert score("Barack Obama") > score("Obama") > 0.5 > 0.1 > score("Michelle Obama")


def test_a_long_acronym_is_not_cut_in_every_possible_way():
    assert spelt_by(words_of("A" * 60 + "B")[0], words_of("aaaaaa of " * 20)) == 0


def test_a_surname_follows_the_full_name_in_its_document():
    assert [link.entity for link in answers("Michelle Obama", "Obama")] == [NIL, NIL]


@pytest.fixture
def files():
    Path("kb.csv").write_text("id,name\nQ1,Bank of Japan\nQ2,University of Hamburg\n")
    Path("gold.csv").write_text("mention,entity\nUniversity of Tokyo,NIL\nHamburg University,Q2\n")
    return {"task": "linking", "kb": "kb.csv", "input": "gold.csv"}


@pytest.mark.parametrize(
    ("settings", "first"),
    [
        (["baseline=tfidf_ranker"], NIL),
        (["baseline=candidate_ranker"], NIL),
        (["baseline=tfidf_ranker", "baseline.align_words=false"], "Q2"),
    ],
)
def test_both_rankers_answer_so_with_no_run(files, settings, first):
    assert [links["1"].entity for links in workflows.predict(*settings, **files).values()] == [first, "Q2"]


@pytest.mark.parametrize("setting", ["model=some/model", "confidence=0.5", "prior_weight=1"])
def test_with_no_run_a_setting_of_the_trained_ranker_is_refused(files, setting):
    with pytest.raises(UserError, match="no effect without training"):
        workflows.predict("baseline=candidate_ranker", f"baseline.{setting}", **files)


@pytest.mark.parametrize(
    ("mention", "name"),
    [("Hypotension", "Hypertension"), ("Hypoglycemia", "Hyperglycemia")],
)
def test_two_real_words_that_are_spelt_alike_are_no_forms_of_one(mention, name):
    assert likeness(*words_of(mention), *words_of(name)) == 0
    assert likeness(*words_of(name[:-3] + name[-2] + name[-3] + name[-1]), *words_of(name)) > 0


def test_it_starts_without_torch_or_scikit_learn():
    imported = imported_by("predict", "task=linking", "dataset=sample")
    assert "sparse_dot_topn" in imported and not {"torch", "sklearn"} & imported
