"""Each corpus format, on a few model-written lines that hold its traps."""

import bz2

import pytest

from baselines.core.errors import UserError
from baselines.ner import datasets
from baselines.ner.formats import corpora


def read(dataset, files, root, path="", **options):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    examples = dataset("name", str(root / path), **options).read("all")
    return {d.id: [(d.text[a:b], type) for a, b, type in examples.gold[d.id]] for d in examples.inputs}


def test_factru(tmp_path):
    files = {
        "devset/book_1.txt": "Антон П. Чехов и театр МХТ в городе Москве",
        "devset/book_1.spans": "1 name 0 5\n2 name 9 5\n3 org_descr 17 5\n4 org_name 23 3\n5 loc_name 36 6",
        "devset/book_1.objects": "7 Person 2 1 # Чехов\n8 Org 3 4 # МХТ\n9 LocOrg 5 # Москве\n6 Project 3\n",
        "testset/list.txt": "book_2",
    }
    assert read(datasets.FactRu, files, tmp_path) == {
        "devset/book_1": [("Антон П. Чехов", "PER"), ("МХТ", "ORG"), ("Москве", "LOC")]
    }


BRAT = {
    "001.txt": "Вести\r\n«Правда» о России",
    "001.ann": "T1\tMEDIA 7 15\t«Правда»\r\nT2\tGEOPOLIT 18 24\tРоссии",
}


def test_brat_offsets_count_carriage_returns(tmp_path):
    assert read(datasets.Collection5, BRAT, tmp_path) == {"001": [("Правда", "ORG"), ("России", "LOC")]}


def test_brat_text_with_translated_line_ends_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"001\.ann, line 1.*line ends"):
        read(datasets.Collection5, BRAT | {"001.txt": BRAT["001.txt"].replace("\r", "")}, tmp_path)


@pytest.mark.parametrize(("strip", "restored"), [(False, []), (True, [("Газпром", "ORG")])])
def test_bsnlp(tmp_path, strip, restored):
    files = {
        "test/raw/x/ru/a.txt": "ru-1\r\nru\r\n2019\r\nurl\r\nКрым и Крымский\r\nКрым Экспо, Крым, Газпром .",
        "test/annotated/x/ru/a.out": "ru-1\nКрым\tКрым\tLOC\t1\nКрым Экспо\t-\tEVT\t2\nГазпром \t-\tORG\t3\n",
    }
    found = read(datasets.Bsnlp, files, tmp_path, strip_mentions=strip)
    assert found == {"test/a": [("Крым", "LOC"), ("Крым", "LOC"), *restored]}


def test_gareev(tmp_path):
    files = {"a.txt.iob": "«\tB-ORG\nЛукойл\tI-ORG\n»\tI-ORG\n.\tI-ORG\n\nИ\tO\nЧехов\tB-PER\n"}
    assert read(datasets.Gareev, files, tmp_path) == {"a": [("Лукойл", "ORG"), ("Чехов", "PER")]}


def test_wikiner_is_iob1(tmp_path):
    line = "\nНижний|A|I-LOC Новгород|S|I-LOC Тула|S|B-LOC ||X|O Азбука|S|I-MISC\n"
    found = read(datasets.WikiNer, {"wiki.bz2": bz2.compress(line.encode())}, tmp_path, "wiki.bz2")
    assert found == {"1": [("Нижний Новгород", "LOC"), ("Тула", "LOC")]}


def test_a_bad_line_is_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.iob, line 2: expected a token, a tab and a BIO tag"):
        read(datasets.Gareev, {"a.iob": "И\tO\nЧехов\n"}, tmp_path)


def test_the_sample_splits_share_no_text():
    texts = [d.text for split in datasets.Sample.splits for d in datasets.Sample("sample").read(split).inputs]
    assert len(set(texts)) == len(texts) == 120


def test_a_dump_whose_text_is_a_number_is_refused_with_its_line(tmp_path):
    (dump := tmp_path / "dump.jsonl").write_text('{"source": {"id": "1", "text": 1.5, "spans": []}}')
    with pytest.raises(UserError, match="line 1: expected"):
        list(corpora.read_collection5(dump, lambda place: True))
