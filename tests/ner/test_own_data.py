"""NER data as people have it."""

import os
from pathlib import Path

import datasets
import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.ner.task import NerTask
from tests import tiny
from tests.ner.reading import gold, source

TASK = NerTask("ner")
WORDS = ["Анна", "Ахматова", "Чехов", ",", '"', "#", "Туле"]
SCHEMES = {
    "BIO": "B-PER I-PER B-PER O O O B-work-of-art",
    "IOB1": "I-PER I-PER B-PER O O O I-work-of-art",
    "BIOES": "B-PER E-PER S-PER O O O S-work-of-art",
    "BMES": "B-PER M-PER S-PER O O O S-work-of-art",
    "BILOU": "B-PER L-PER U-PER O O O U-work-of-art",
    "mixed case": "B-PER i-per b_Per o O O B-work-of-art",
}
TAGS, TEXT = SCHEMES["BIO"].split(), " ".join(WORDS)
NAMES = [("Анна Ахматова", "PER"), ("Чехов", "PER"), ("Туле", "work-of-art")]


def read(name, text=None):
    if text is not None:
        Path(name).write_text(text, encoding="utf-8", newline="")
    examples = TASK.read_examples(Path(name))
    assert TASK.read_inputs(Path(name)).inputs == examples.inputs
    return [(d.text, [(d.text[a:b], type) for a, b, type in examples.gold[d.id]]) for d in examples.inputs]


def sentence(form="{word} {tag}", tags=TAGS):
    return "".join(
        form.format(n=n, word=w, tag=t) + "\n" for n, (w, t) in enumerate(zip(WORDS, tags, strict=True))
    )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_gives_the_same_spans(scheme):
    assert read("train.txt", "\n".join([sentence(tags=SCHEMES[scheme].split())] * 2)) == [(TEXT, NAMES)] * 2


@pytest.mark.parametrize(
    "text",
    [
        sentence("{word} NNP B-NP {tag}"),
        sentence("{word}\t{tag}\tnote"),
        sentence("  {word}   {tag} "),
        "# sent_id = 1\n# text = a b\n" + sentence("{n}\t{word}\t_\t{tag}"),
        sentence("doc1 0 {n} {word} NNP {tag}"),
        "#\thttp://a.example [2009]\n" + sentence("{n}\t{word}\t{tag}"),
        "word\ttag\tner\n" + sentence("{word}\tNN\t{tag}"),
        sentence('"{word}"\t"{tag}"').replace('"""', '""""'),
        "My corpus\nTag\tGuess\tToken\n" + sentence("{tag}\tO\t{word}"),
        sentence("{word}\t{tag}").replace(",", '","').replace('\n"\t', '\n""""\t'),
    ],
)
def test_columns_lie_anywhere(text):
    assert read("train.conll", text) == [(TEXT, NAMES)]


def test_docstart_joins_sentences_and_no_span_crosses_one():
    text = f"-DOCSTART- -X- O O\n\n{sentence()}\nКазани I-work-of-art\n\n-DOCSTART- -X- O O\n\n{sentence()}"
    assert read("a.conll", text) == [(f"{TEXT}\nКазани", [*NAMES, ("Казани", "work-of-art")]), (TEXT, NAMES)]


def test_a_column_may_name_the_sentence():
    text = "Sentence #,Word,POS,Tag\nSentence: 1,Чехов,N,B-PER\n,,,\n,жил,V,O\nSentence: 2,Туле,N,B-LOC\n"
    assert read("a.csv", text) == [("Чехов жил", [("Чехов", "PER")]), ("Туле", [("Туле", "LOC")])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sentence().replace("I-PER", "PER"), r"line 2: expected a token .* not 'Ахматова' and 'PER'"),
        ("My corpus\n" + sentence(), "line 1: .* under a title"),
        (sentence("{word} {tag} O O"), "columns 2, 3, 4 all hold tags.*columns.gold=2"),
        (sentence("{word}"), "no column for the gold"),
    ],
)
def test_unclear_columns_are_refused(text, message):
    with pytest.raises(UserError, match=message):
        read("a.conll", text)


def test_predictions_may_be_conll_too():
    Path("gold.txt").write_text(sentence(), encoding="utf-8")
    Path("mine.txt").write_text(sentence(tags=[*TAGS[:-1], "O"]), encoding="utf-8")
    scores = workflows.evaluate(task="ner", gold="gold.txt", predictions="mine.txt")["scores"]
    assert scores.items() >= {"f1": 0.5, "f1_per": 1, "f1_work-of-art": 0, "span_f1": 0.8}.items()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mine.csv", "token,tag,{}\nЧехов,B-PER,O\nжил,O,O\n"),
        ("mine.jsonl", '{{"tokens": ["Чехов", "жил"], "ner_tags": ["B-PER", "O"], "{}": ["O", "O"]}}'),
    ],
)
def test_gold_that_stays_beside_predictions_is_not_what_is_scored(name, text):
    Path(name).write_text(text.format("predictions"), encoding="utf-8")
    assert workflows.evaluate(task="ner", gold=name, predictions=name)["scores"]["f1"] == 0
    Path(name).write_text(text.format("guess"), encoding="utf-8")
    with pytest.raises(UserError, match=r"columns\.prediction=guess"):
        workflows.evaluate(task="ner", gold=name, predictions=name)


@pytest.mark.parametrize(
    "text", ["Он купил Mercedes E-класса вчера.", "Мой e-mail такой\nВот S-400 и O нём\nДа"]
)
def test_prose_is_not_taken_for_conll(text):
    Path("news.txt").write_text(text, encoding="utf-8")
    assert [document.text for document in TASK.read_inputs(Path("news.txt")).inputs] == [text]


def test_tokens_are_found_in_a_records_own_text():
    record = {"text": "Чехов,  жил в Туле", "tokens": ["Чехов", ",", "жил", "в", "Туле"]}
    tiny.write_jsonl(Path("a.jsonl"), [record | {"tags": ["B-PER", "O", "O", "O", "B-LOC"]}])
    assert read("a.jsonl") == [(record["text"], [("Чехов", "PER"), ("Туле", "LOC")])]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.conll", "Чехов\nжил\n"), ("a.jsonl", '{"tokens": ["Чехов", "жил"], "tags": [-1, -1]}')],
)
def test_inputs_need_no_tags(name, text):
    Path(name).write_text(text, encoding="utf-8")
    assert [document.text for document in TASK.read_inputs(Path(name)).inputs] == ["Чехов жил"]


@pytest.fixture
def brat():
    Path("brat/part").mkdir(parents=True)
    Path("brat/part/a.txt").write_bytes("Заголовок\r\nМузей Чехова в Ялте".encode())
    lines = [
        "T1\tORG 11 23\tМузей Чехова",
        "T2\tPER 17 23\tЧехова",
        "T3\tCITY 26 30\tЯлте",
        "R1\tIn Arg1:T1 Arg2:T3",
    ]
    Path("brat/part/a.ann").write_text("\n".join([*lines, "#1\tAnnotatorNotes T1\tnote"]), encoding="utf-8")
    return Path("brat")


BRAT_SPANS = [("Музей Чехова", "ORG"), ("Чехова", "PER"), ("Ялте", "CITY")]


def test_a_brat_folder(brat):
    assert read(brat) == [("Заголовок\r\nМузей Чехова в Ялте", BRAT_SPANS)]


def test_a_brat_text_whose_line_ends_changed_is_repaired_and_another_text_is_refused(brat, caplog):
    (brat / "part/a.txt").write_bytes("Заголовок\nМузей Чехова в Ялте".encode())
    assert read(brat)[0][1] == BRAT_SPANS
    assert "recounted the offsets of 1 files" in caplog.text
    (brat / "part/a.txt").write_bytes("Заголовок\r\nТеатр имени Горького".encode())
    with pytest.raises(UserError, match=r"a\.ann, line 1: .* not its own text 'Музей Чехова'"):
        read(brat)


def test_a_brat_text_without_its_spans_is_refused(brat):
    (brat / "b.txt").write_text("text")
    with pytest.raises(UserError, match=r"needs an \.ann file.*b\.txt"):
        read(brat)


def test_a_file_name_that_is_not_text_is_refused(brat):
    Path(os.fsdecode(b"brat/\xf7.txt")).write_text("text")
    with pytest.raises(UserError, match="Rename the file"):
        TASK.read_inputs(brat)


def test_no_output_replaces_a_runs_training_data_or_another_run(brat, refusal):
    first, second = (workflows.train(task="ner", baseline="no_entities", train_file=brat) for _ in range(2))
    for output in (brat / "part/a.txt", second / "run.json"):
        assert "would overwrite" in refusal("predict", f"run={first}", "dataset=sample", f"output={output}")


def test_a_datasets_set_in_each_of_its_forms(monkeypatch, tmp_path):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    labels = datasets.ClassLabel(names=sorted(set(TAGS)))
    features = datasets.Features(
        tokens=datasets.List(datasets.Value("string")), ner_tags=datasets.List(labels)
    )
    rows = datasets.Dataset.from_dict({"tokens": [WORDS], "ner_tags": [labels.str2int(TAGS)]}, features)
    datasets.DatasetDict(train=rows, test=rows).save_to_disk("saved")
    for split in ("train", "test"):
        rows.to_parquet(f"repo/{split}.parquet")
    tiny.write_jsonl(Path("names.jsonl"), [{"tokens": WORDS, "ner_tags": TAGS}])
    for name in ("saved/train", "repo/test.parquet", "datasets:repo::test", "names.jsonl"):
        assert read(name) == [(TEXT, NAMES)]
    assert (
        workflows.evaluate(task="ner", gold="datasets:repo::test", predictions="saved/test")["scores"]["f1"]
        == 1
    )

    rows.to_json("numbers.jsonl")
    for name, message in {
        "saved": "has the splits",
        "datasets:repo": "::train",
        "numbers.jsonl": "line 1: 0 is",
    }.items():
        with pytest.raises(UserError, match=message):
            read(name)


def test_the_tagger_learns_a_users_own_types_from_conll(ner_settings):
    Path("own.conll").write_text("\n".join([sentence()] * 8), encoding="utf-8")
    run = workflows.train(*ner_settings, "trainer.max_steps=30", train_file="own.conll", dev_file="own.conll")
    assert workflows.evaluate(run=run)["scores"]["f1_work-of-art"] == 1


def test_a_type_may_have_spaces_where_spaces_separate_the_columns():
    text = "Егор _ B-Имя врача\nи _ O\nНина _ B-Имя пациента\nЛи _ I-Имя пациента\nждут _ O\n"
    assert read("a.conll", text) == [
        ("Егор и Нина Ли ждут", [("Егор", "Имя врача"), ("Нина Ли", "Имя пациента")])
    ]


def test_a_type_may_have_spaces_in_a_file_with_no_o():
    assert read("a.conll", "Егор B-Имя врача\nЛи I-Имя врача\n") == [("Егор Ли", [("Егор Ли", "Имя врача")])]


@pytest.mark.parametrize("field", ["Q12", "0.98", "Омск", "city"])
def test_a_field_that_only_entities_have_is_no_part_of_the_type(field):
    with pytest.raises(UserError, match=r"line 2: .* add columns\.gold=2"):
        read("a.conll", f"Вот O\nОмск B-LOC {field}\nнаш O\n")
    assert gold(source("a.conll", gold="2")) == {"1": [("Омск", "LOC")]}


@pytest.mark.parametrize(
    "text",
    [
        "-DOCSTART- -X- O\nЗоя -X- _ B-PER\nеле -X- _ O\nспит -X- _ O\n",
        "Зоя O B-PER\nеле R O\nспит V O\n",
    ],
)
def test_a_few_o_in_another_column_do_not_make_it_tags(text):
    assert read("a.conll", text) == [("Зоя еле спит", [("Зоя", "PER")])]


def test_one_docstart_at_the_top_of_an_export_does_not_make_it_one_document():
    assert read("a.conll", "-DOCSTART- O\n" + "\n".join([sentence()] * 3)) == [(TEXT, NAMES)] * 3


def test_one_docstart_further_down_parts_two_documents():
    text = f"{sentence()}\n{sentence()}\n-DOCSTART- O\n\n{sentence()}"
    assert read("a.conll", text) == [(f"{TEXT}\n{TEXT}", NAMES * 2), (TEXT, NAMES)]


def test_wikianns_language_prefix_is_dropped_only_if_every_token_has_it():
    assert read("dev", sentence("ru:{word}\t{tag}")) == [(TEXT, NAMES)]
    assert read("a.conll", "re:да\tO\nЧехов\tB-PER\n") == [("re:да Чехов", [("Чехов", "PER")])]


def test_wikiann_may_be_joined_from_two_languages_or_come_from_the_hub():
    joined = "\n".join(sentence(f"{code}:{{word}}\t{{tag}}") for code in ("ru", "en"))
    records = [
        {"tokens": [f"ru:{word}" for word in WORDS], "ner_tags": TAGS, "langs": ["ru"] * 7, "spans": spans}
        for spans in (["PER: Чехов"], [])
    ]
    assert read("dev", joined) == read(tiny.write_jsonl(Path("a.jsonl"), records)) == [(TEXT, NAMES)] * 2


def test_a_brat_line_is_run_on_text_only_if_the_document_has_it(brat):
    (lines := brat / "part/a.ann").write_text("T1\tPER 17 23\tЧехова\n T2\tLOC 26 30\tЯлте\n", "utf-8")
    assert read(brat)[0][1] == [("Чехова", "PER"), ("Ялте", "LOC")]
    lines.write_text("T1\tPER 17 23\tЧехова\n2\tLOC 26;30\tЯлте\n", "utf-8")
    with pytest.raises(UserError, match="line 2: expected an id"):
        read(brat)


@pytest.mark.parametrize(("stop", "surface"), [(6, "дома 5"), (12, "дома 5\nПотом")])
def test_an_entitys_text_may_run_on_to_the_next_line_of_a_brat_file(stop, surface, caplog):
    Path("corpus").mkdir()
    Path("corpus/a.txt").write_text("дома 5\nПотом в Тверь", encoding="utf-8")
    lines = f"T1\tLOC 0 {stop}\tдома 5\nПотом\nT2\tLOC 15 20\tТверь\n"
    Path("corpus/a.ann").write_text(lines, encoding="utf-8")
    assert read("corpus")[0][1] == [(surface, "LOC"), ("Тверь", "LOC")]
    assert "a.ann, line 1: the entity's text runs on" in caplog.text
