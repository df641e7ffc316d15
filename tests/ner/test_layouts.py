"""Files of shared tasks, the settings that name a format or a column, and columns that have no role."""

import unicodedata

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from tests.ner.reading import gold, predicted, source, texts, write


def span_f1(*settings, **files):
    return workflows.evaluate("task=ner", *settings, **files)["scores"]["span_f1"]


def germeval(*layers):
    rows = zip("1234", ["Club", "Felsbach", "in", "U-Bahn"], *map(str.split, layers), strict=True)
    return ("#\tBlatt\t[2001-02-01]\t\n" + "".join("\t".join(row) + "\n" for row in rows) + "\n") * 2


RIGHT, HALF = ("B-ORG I-ORG O B-LOC", "O B-LOC O O"), ("B-ORG I-ORG O O", "O O O O")


def test_both_of_germevals_layers_are_scored_however_much_they_agree():
    path = write("gold.tsv", germeval(*RIGHT))
    assert span_f1(gold=path, predictions=write("mine.tsv", germeval(*HALF))) == 0.5
    assert span_f1(gold=path, predictions=write("mine.tsv", germeval(RIGHT[0], RIGHT[0]))) == 0.8
    assert span_f1(predictions=write("both.tsv", germeval(*RIGHT, *HALF))) == 0.5


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("test.tsv", germeval()),
        ("test.txt", germeval()),
        ("test.txt", "# id 1\tdomain=test\nClub _ _\nFelsbach _ _\nin _ _\nU-Bahn _ _\n\n" * 2),
        ("test.txt", "Club NN B-NP\nFelsbach NN I-NP\nin IN B-PP\nU-Bahn NN B-NP\n\n" * 2),
        ("test.tsv", "Club\tNN\nFelsbach\tNN\nin\tIN\nU-Bahn\tNN\n\n" * 2),
        ("test.tsv", "Club\nFelsbach\nin\nU-Bahn\n\n" * 2),
    ],
)
def test_a_blind_test_file_has_the_layout_without_the_tags(name, content):
    path = write(name, content)
    assert texts(path) == dict.fromkeys("12", "Club Felsbach in U-Bahn")
    if "B-NP" not in content:
        with pytest.raises(UserError, match=r"columns\.gold="):
            gold(path)


GOLD = (
    "# id 1\tdomain=dev\nport _ _ B-LOC\nellery _ _ I-LOC\n\n# id 2\tdomain=dev\nat _ _ O\nloom _ _ B-CORP\n"
)


@pytest.mark.parametrize("marker", ["", "-DOCSTART- _ _ O\n\n"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.conll", "B-LOC\nI-LOC\n\nO\nB-GRP\n"),
        ("mine.txt", "\n# id 1\nB-LOC\nI-LOC\n\n\n# id 2\nO\nB-GRP"),
        ("mine.csv", "tag\nB-LOC\nI-LOC\n\nO\nB-GRP\n"),
    ],
)
def test_predictions_may_be_tags_alone(name, content, marker):
    path = write("gold.conll", marker + GOLD + f"\n{marker}")
    assert span_f1(gold=path, predictions=write(name, content)) == 0.5


def test_records_may_have_tags_alone():
    records = [{"id": 2, "ner_tags": ["O", "B-GRP"]}, {"id": 1, "ner_tags": ["B-LOC", "I-LOC"]}]
    assert span_f1(gold=write("gold.conll", GOLD), predictions=write("mine.jsonl", records)) == 0.5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("B-LOC\n\nI-LOC\nO\nO\n", "line 1: 1 tags for the 2 tokens of 'port ellery'"),
        ("B-LOC\nI-LOC\nO\nO\n", "tags for 1 sentences, and the inputs have 2"),
    ],
)
def test_tags_alone_must_have_the_lengths_of_the_sentences(content, cause):
    with pytest.raises(UserError, match=cause):
        predicted(write("mine.conll", content), write("gold.conll", GOLD))


def test_columns_with_no_header_are_named_by_their_numbers():
    path = write("a.txt", "x Зоя B-PER O B-PER\ny спит O O O\nz Омск B-LOC O B-ORG\n")
    with pytest.raises(UserError, match="the columns 3, 4, 5 all hold tags"):
        gold(path)
    assert gold(source(path, token="2", gold="3")) == {"1": [("Зоя", "PER"), ("Омск", "LOC")]}
    assert span_f1("columns.token=2", "columns.gold=3", "columns.prediction=5", predictions=path) == 0.5
    with pytest.raises(UserError, match="has the columns 1 to 5"):
        gold(source(path, gold="6"))
    with pytest.raises(UserError, match="only CoNLL's columns have numbers"):
        gold(source(write("a.csv", "text,spans,more\nЗоя,[],[]\n"), gold="3"))


def test_a_header_may_have_any_names_if_settings_give_them_roles():
    path = write("a.tsv", "pos\tслово\tметка\nN\tЗоя\tB-PER\nV\tспит\tO\n")
    assert gold(source(path, token="слово", gold="метка")) == {"1": [("Зоя", "PER")]}


def test_a_slip_in_the_predicted_column_does_not_leave_the_gold_to_be_scored():
    with pytest.raises(UserError, match=r"line 2: .* 'LOC'"):
        span_f1(predictions=write("a.conll", "Зоя B-PER B-PER\nОмск B-LOC LOC\nспит O O\n"))


@pytest.mark.parametrize("name", ["player", "pred_score", "guess"])
def test_a_column_with_no_role_is_not_read(name):
    path = write("a.tsv", f"{name}\ttoken\ttag\nO\tЗоя\tB-PER\nB-LOC\tспит\tO\n")
    assert gold(path) == predicted(path, path) == {"1": [("Зоя", "PER")]}


@pytest.mark.parametrize(
    ("name", "right", "both"),
    [
        ("csv", 'text,spans\nЯн жил,"[[0,2,""PER""]]"\n', 'text,spans,mine\nЯн жил,"[[0,2,""PER""]]",[]\n'),
        ("conll", "token tag\nЯн B-PER\nжил O\n", "token tag mine\nЯн B-PER O\nжил O O\n"),
    ],
)
def test_a_copy_of_the_gold_is_not_scored_in_place_of_the_systems_column(name, right, both):
    files = {"gold": write(f"gold.{name}", right), "predictions": write(f"both.{name}", both)}
    with pytest.raises(UserError, match=r"columns\.prediction=mine"):
        span_f1(**files)
    assert span_f1("columns.prediction=mine", **files) == 0
    with pytest.raises(UserError, match=r"columns\.prediction="):
        span_f1("columns.prediction=misspelt", **files)


PUBTATOR = "7|t|Leaf rust.\n7|a|Plots had root rot.\n7\t0\t9\tLeaf rust\tDisease\tX1\n"


def test_pubtator_serves_as_inputs_gold_and_predictions():
    path = write("corpus.txt", PUBTATOR + "7\t21\t29\troot rot\tDisease\tX2\n\n8|t|Ditches.\n8|a|\n")
    assert texts(path) == {"7": "Leaf rust. Plots had root rot.", "8": "Ditches."}
    assert gold(path) == {"7": [("Leaf rust", "Disease"), ("root rot", "Disease")], "8": []}
    mine = write("mine.txt", "8|t|Ditches.\n\n" + PUBTATOR)
    assert span_f1(gold=path, predictions=mine) == pytest.approx(2 / 3)
    assert list(texts(source(path, "text"))) == ["corpus"]
    with pytest.raises(UserError, match="line 3: the span 1-9 holds"):
        gold(write("corpus.txt", PUBTATOR.replace("\t0\t", "\t1\t") + "7\t21\t29\troot rot\tDisease\n"))


def test_conllu_plus_names_its_columns():
    lines = ["# global.columns = ID FORM UPOS CONLL:NER", "# text = im Ulm", "1-2\tim\t_\t_", "1\tin\tADP\t*"]
    path = write("a.conllup", "\n".join([*lines, "2\tdem\tDET\tO", "3\tUlm\tPROPN\tB-LOC\n"]))
    assert (texts(path), gold(path)) == ({"1": "in dem Ulm"}, {"1": [("Ulm", "LOC")]})


@pytest.mark.parametrize(
    "respelt", [unicodedata.normalize("NFD", "Район1"), "Район１", "Район1.", "рАЙОН\u200b1"]
)
def test_a_type_is_the_same_however_it_is_typed(respelt):
    def saved(name, *types):
        return write(name, [{"text": "Омск", "spans": [[0, 4, type]]} for type in types])

    plain, mixed = saved("a.jsonl", "Район1", "Район1"), saved("b.jsonl", respelt, "Район1")
    scores = [
        workflows.evaluate(task="ner", gold=right, predictions=mine)["scores"]
        for right, mine in ((plain, plain), (plain, mixed), (mixed, plain))
    ]
    assert scores[0]["f1_район1"] == 1
    assert scores[0] == scores[1] == scores[2]


@pytest.mark.parametrize(
    "content",
    [
        "Самолёт B-52 сел в Омске.\nСамолёт B-2 сел в Томске.\n",
        "Vitamin B-12 helps.\nTake I-95 north.\n",
        "Group O is rare.\nType O is common.\n",
        "Счёт 0 у нас.\nСчёт 0 у них.\nА ЦСКА не играл.\n",
    ],
)
def test_prose_with_words_like_tags_is_read_whole(content):
    assert texts(write("a.txt", content)) == {"a": content}


@pytest.mark.parametrize(
    "content",
    [
        "Спартак 2 Зенит 0\nДинамо 1 Ростов 1\n\nЦСКА 3 Рубин 0\n",
        "Спартак\tОмск\nДинамо\tТомск\n\nЦСКА\tТула\n",
        "Самолёт B-52\nСамолёт B-2\n",
        "Ann has O\nBob has A\nCy has O\n",
    ],
)
def test_a_txt_file_that_could_be_prose_or_columns_is_refused(content):
    with pytest.raises(UserError, match="read_as=text or read_as=conll"):
        texts(path := write("folder/a.txt", content))
    with pytest.raises(UserError, match="read_as=text"):
        texts(path.parent)
    assert texts(source(path, "text")) == {"a": content}
    assert content.split()[0] in texts(source(path, "conll"))["1"]


@pytest.mark.parametrize(
    "content",
    [
        "Ян B-PER\nспит O\n",
        "Ян O\nспит O\n",
        "Ян Noun B-PER ян\nспит Verb O спать\n",
        "Ян\tperson-actor\nспит\tO\n\nи\tO\n",
        "Ян NNP -X- O\nспит VBZ -X- O\n",
    ],
)
def test_conll_may_be_named_txt(content):
    assert texts(write("a.txt", content))["1"] == "Ян спит"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.txt", "# id b\tdomain=dev\nO\nB-GRP\n\n# id a\tdomain=dev\nB-LOC\nI-LOC\n"),
        ("mine.conll", "# sent_id = b\nO\nB-GRP\n\n# sent_id = a\nB-LOC\nI-LOC\n"),
    ],
)
@pytest.mark.parametrize("marker", ["", "-DOCSTART- _ _ O\n\n"])
def test_tags_alone_are_matched_by_their_ids(name, content, marker):
    path = write("gold.conll", marker + GOLD.replace("id 1", "id a").replace("id 2", "id b") + f"\n{marker}")
    assert span_f1(gold=path, predictions=write(name, content)) == 0.5
    with pytest.raises(UserError, match="the id of its input"):
        span_f1(gold=path, predictions=write(name, content.replace(" a", " c")))


@pytest.mark.parametrize("header", ["token gold prediction", "token entity prediction", "word gold pred"])
@pytest.mark.parametrize("separator", ["\t", " "])
def test_the_gold_may_be_headed_gold_or_entity(header, separator):
    rows = [line.split() for line in (header, "Ян B-PER B-PER", "в O O", "Омске B-LOC B-ORG")]
    both, right = ("".join(separator.join(row[:width]) + "\n" for row in rows) for width in (3, 2))
    assert span_f1(predictions=write("h.tsv", both)) == 0.5
    assert gold(write("g.tsv", right)) == {"1": [("Ян", "PER"), ("Омске", "LOC")]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tsv", "token tag prediction\nЯн B-PER B-PER\nв O O\nОмске LOC B-LOC\n", "line 4"),
        ("a.conll", "Ян B-PER B-PER\nв O O\nОмске LOC B-LOC\n", "line 3"),
        ("a.csv", "text,spans,prediction\nЯн,oops,[]\n", "line 2"),
        ("a.csv", "text,tags,labels,prediction\nЯн,[],[],[]\n", "could each be the gold"),
    ],
)
def test_a_fault_in_a_files_own_gold_is_named(name, content, cause):
    with pytest.raises(UserError, match=cause):
        span_f1(predictions=write(name, content))
