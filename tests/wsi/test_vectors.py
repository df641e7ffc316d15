"""Word vectors as people have them."""

import gzip
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model

import baselines
from baselines import workflows
from baselines.core import reading
from baselines.core.errors import UserError
from baselines.corpora.vectors.word2vec import read_vectors
from tests.wsi import topics

VECTORS = {"дверь": [1, 0], "замок": [1, 0.25], "вода": [0, 1], "гора": [0.5, 1]}
ROWS = "".join(f"{word}_NOUN {x} {y}\n" for word, (x, y) in VECTORS.items())
TEXT = f"4 2\n{ROWS}".encode()


def binary(*more):
    rows = [*((f"{word}_NOUN".encode(), vector) for word, vector in VECTORS.items()), *more]
    return b"%d 2\n" % len(rows) + b"".join(b"%s %s\n" % (key, np.float32(v).tobytes()) for key, v in rows)


def write(name, content):
    if isinstance(content, bytes):
        Path(name).write_bytes(content)
    else:
        with zipfile.ZipFile(name, "w") as archive:
            for member, data in content.items():
                archive.writestr(member, data)
    return Path(name)


def read(name, content):
    words, vectors = read_vectors(write(name, content))
    return dict(zip(words, vectors.tolist(), strict=True))


FORMS = {
    "glove.txt": ROWS.encode(),
    "glove.txt.gz": gzip.compress(f"{ROWS}\n".encode()),
    "fasttext.vec": TEXT.replace(b"\n", b" \n").replace(b"_NOUN", b""),
    "tabs.tsv": TEXT.replace(b" ", b"\t"),
    "head.vec": f"2000000 2\n{ROWS}".encode(),
    "repeats.txt": f"{ROWS}гора_NOUN 7 7\nГора_PROPN 8 8".encode(),
    "text.bin": TEXT,
    "binary.w2v": binary(),
    "binary.bin.gz": gzip.compress(binary()),
    "180.zip": {"meta.json": "{}", "model.bin": binary(), "model.txt": TEXT, "README": "Vectors"},
    "text.zip": {"65/README.txt": "Vectors", "65/ru.txt": TEXT, "__MACOSX/65/._ru.txt": "x"},
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_vectors(name):
    assert read(name, FORMS[name]) == VECTORS


def test_a_word_that_was_cut_inside_a_character_is_kept_apart():
    cut = "водах".encode()[:-1]
    for name, content in (("a.bin", binary((cut, [3, 3]))), ("a.txt", ROWS.encode() + cut + b" 3 3")):
        assert read(name, content) == VECTORS | {"вода\ufffd": [3, 3]}


def test_a_phrase_does_not_stand_for_its_first_word():
    assert read("a.txt", "новый_год 1 0\nновый_adj 0 1".encode()) == {"новый_год": [1, 0], "новый": [0, 1]}


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_a_key_may_have_spaces(header):
    found = read("a.bin", f"{header}hot dog 1 0\n7 0 1\n. . . 9 9".encode())
    assert found == {"hot dog": [1, 0], "7": [0, 1], ". . .": [9, 9]}


HOMOGRAPHS = "Орёл 1 0\nорёл 0 1\nТула 1 0.1\nсокол 0.1 1\nПенза 1 0.2".encode()


def test_a_corpus_word_starts_from_its_own_vector_and_not_from_a_names():
    assert list(read("a.txt", HOMOGRAPHS).items())[:2] == [
        ("орел", [0, 1]),
        ("тула", pytest.approx([1, 0.1])),
    ]


@pytest.mark.parametrize("lemmas", [True, False])
def test_a_contexts_word_is_looked_up_in_its_own_case_first(lemmas):
    words = ["Орёл", "тула", "Пенза", "орел", "Сокол", "орёл сокол"]
    table = topics.write_table(Path("in.csv"), [{"word": "ключ", "context": f"ключ {w}"} for w in words])
    settings = {"vectors": write("a.txt", HOMOGRAPHS), "lemmas": lemmas, "max_senses": 2}
    senses = workflows.predict("task=wsi", "baseline=word2vec_clustering", baseline=settings, input=table)
    assert topics.partition(senses) == {frozenset("123"), frozenset("456")}


def test_a_fasttext_model_from_before_its_magic_number_is_read():
    settings = struct.pack("<12id", 2, 5, 5, 1, 5, 1, 2, 2, 1, 0, 0, 100, 1e-4)
    words = struct.pack("<3iq", 4, 4, 0, 40) + b"".join(
        w.encode() + struct.pack("<xqb", 10, 0) for w in VECTORS
    )
    matrices = (np.float32(rows) for rows in ([*VECTORS.values(), [0, 0]], np.zeros((4, 2))))
    model = settings + words + b"".join(struct.pack("<2q", *m.shape) + m.tobytes() for m in matrices)
    assert read("old.bin", model) == read("old.model", model) == VECTORS
    with pytest.raises(UserError, match="Could not read"):
        read("cut.bin", model[:-60])


def test_the_format_can_be_named():
    file = write("a.txt", b"1 2\nlamp " + np.float32([0.3, 0.7]).tobytes())
    with pytest.raises(UserError, match=r"read_as\.baseline\.vectors=word2vec-binary"):
        read_vectors(file)
    settings = [
        "baseline=word_vectors",
        f"baseline.vectors={file}",
        "read_as.baseline.vectors=word2vec-binary",
    ]
    assert baselines.load("task=similarity", *settings)("lamp", word2="lamp") == pytest.approx(1)


def test_fasttexts_own_model_gives_its_words():
    model = FastText([list(VECTORS)], vector_size=4, min_count=1, bucket=10, epochs=1, workers=1)
    save_facebook_model(model, "cc.bin")
    words, vectors = read_vectors(Path("cc.bin"))
    assert set(words) == set(VECTORS)
    np.testing.assert_allclose(vectors, model.wv[words], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", TEXT.replace(b"1 0.25", b"1"), "line 3: expected a word and 2 numbers"),
        ("a.txt", TEXT.replace(b"0.25", b"0,25"), "'0,25'"),
        ("a.txt", TEXT.replace(b"0.25", b"nan"), "'замок_NOUN' have NaN"),
        ("a.txt", ROWS.encode("cp1251"), "not UTF-8"),
        ("a.txt", b"", "no vectors"),
        ("a.bin", binary()[:-9], "unexpected end"),
        ("a.model", b"\x80\x04\x95\x00\x01", "save_word2vec_format"),
        ("a.zip", {"model.model": "x", "README": "x"}, "save_word2vec_format"),
        ("a.zip", {"ru.vec": TEXT, "en.vec": TEXT}, "not one set"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(name, content, message):
    with pytest.raises(UserError, match=message):
        read(name, content)


def test_a_zip_is_unpacked_only_within_the_limit(monkeypatch):
    monkeypatch.setattr(reading, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(UserError, match="unpack it yourself"):
        read("180.zip", FORMS["180.zip"])


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
def test_zipped_vectors_in_another_encoding_part_the_senses(encoding):
    write("a.zip", {"model.txt": ROWS.encode(encoding), "meta.json": "{}"})
    texts = ["ключ от двери", "ключ в замке", "ключ с горы", "ключ даёт воду"]
    table = topics.write_table(Path("in.csv"), [{"word": "ключ", "context": text} for text in texts])
    settings = ["task=wsi", "baseline=word2vec_clustering", "baseline.vectors=a.zip"]
    senses = workflows.predict(*settings, f"encoding.baseline.vectors={encoding}", input=table)
    assert topics.partition(senses) == {frozenset("12"), frozenset("34")}


def test_a_key_may_end_in_a_number_if_the_header_gives_the_size():
    words, vectors = read_vectors(write("a.vec", b"3 2\nroute 66 1 0\nweb 2.0 1 1\ncat 0 1\n"))
    assert (words, vectors.tolist()) == (["route 66", "web 2.0", "cat"], [[1, 0], [1, 1], [0, 1]])
    for content in (b"2 2\ndog 1 1 0\ncat 1 0 1\n", b"2 2\ndog 1 0\ncat 0.125 0 1\n"):
        with pytest.raises(UserError, match="numbers"):
            read_vectors(write("a.vec", content))


def test_a_file_that_was_cut_short_is_refused():
    Path("cut.vec").write_text("3 2\nзамок 1 2\nключ 3 0.4", encoding="utf-8")
    with pytest.raises(UserError, match="after 2 of 3 words"):
        read_vectors(Path("cut.vec"))
