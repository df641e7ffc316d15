"""Matching predictions to their inputs, and naming the cause when they cannot match the gold."""

from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.ner.spans import Document, Span
from tests.ner.reading import TASK, gold, predicted, source, write

RECORDS = [
    {"text": "Зоя спит", "spans": [[0, 3, "PER"]]},
    {"text": "Мы в Омске", "spans": [[5, 10, "LOC"]]},
]


def keyed(key, values, *, with_text=True):
    kept = [record if with_text else {"spans": record["spans"]} for record in RECORDS]
    return [({key: value} if key else {}) | record for value, record in zip(values, kept, strict=True)]


@pytest.mark.parametrize("values", [["a", "b"], [1, 2], [2, 1], [0, 1]])
@pytest.mark.parametrize(
    ("theirs", "own"), [("id", "doc_id"), ("id", "guid"), ("doc_id", "doc_id"), ("filename", "filename")]
)
def test_predictions_are_matched_by_a_key_that_stands_for_the_id(theirs, own, values):
    path = write("gold.jsonl", keyed(theirs, values))
    assert predicted(write("mine.jsonl", keyed(own, values, with_text=False)[::-1]), path) == gold(path)


def test_a_doc_id_in_the_gold_changes_neither_its_ids_nor_its_digest():
    plain, own = (TASK.read_examples(write("a.jsonl", keyed(key, "ab"))) for key in (None, "doc_id"))
    assert (own.inputs, own.digest()) == (plain.inputs, plain.digest())
    assert predicted(write("mine.jsonl", keyed("id", "ab")[::-1]), "a.jsonl") == gold("a.jsonl")


@pytest.mark.parametrize("key", [None, "id"])
def test_records_with_no_id_are_matched_by_their_text(key):
    path = write("gold.jsonl", keyed(key, "ab"))
    assert predicted(write("mine.jsonl", RECORDS[::-1]), path) == gold(path)


@pytest.mark.parametrize(("key", "values"), [(None, "xx"), ("model_id", "xx"), ("index", [0, 1])])
def test_the_order_decides_where_the_inputs_are_only_numbered(key, values):
    path = write("gold.jsonl", RECORDS)
    assert predicted(write("mine.jsonl", keyed(key, values, with_text=False)), path) == gold(path)


@pytest.mark.parametrize(
    ("ids", "records", "cause"),
    [
        ([1, 2], keyed("doc_id", "ab", with_text=False), "line 1: unknown id 'a'"),
        ("ab", keyed("doc_id", "ac", with_text=False), "^mine.jsonl, line 2: unknown id 'c'"),
        ("ab", [RECORDS[0]] * 2, "line 2: this text comes more often"),
        ("ab", keyed("id", "ba"), "line 1: the id is 'b', but the input with this text has the id 'a'"),
        ("ab", [{"spans": []}], "1 predictions for 2 inputs"),
    ],
)
def test_records_that_match_no_input_are_refused(ids, records, cause):
    with pytest.raises(UserError, match=cause):
        predicted(write("mine.jsonl", records), write("gold.jsonl", keyed("id", ids)))


def test_a_key_with_no_role_is_never_the_id():
    path = write("gold.jsonl", RECORDS)
    assert predicted(write("mine.jsonl", keyed("count", [2, 1], with_text=False)), path) == gold(path)


@pytest.mark.parametrize(("theirs", "own"), [(None, "line"), ("номер", "номер")])
def test_a_key_that_shows_moved_rows_must_be_named_as_the_id(theirs, own):
    path = write("gold.jsonl", keyed(theirs, [1, 2]))
    mine = write("mine.jsonl", keyed(own, [1, 2], with_text=False)[::-1])
    with pytest.raises(UserError, match=r"have been moved.*columns\.id="):
        predicted(mine, path)
    assert predicted(source(mine, id=own), path) == gold(path)


def test_such_a_key_is_not_taken_for_the_id_if_the_inputs_have_it_or_the_texts_are_there():
    path = write("gold.jsonl", keyed("rank", [2, 1]))
    assert TASK.read_examples(path).digest() == TASK.read_examples(write("a.jsonl", RECORDS)).digest()
    assert predicted(write("mine.jsonl", keyed("rank", [2, 1], with_text=False)), path) == gold(path)
    table = write("mine.tsv", 'rank\topinion\tspans\n2\tЗоя спит\t[[0, 3, "PER"]]\n1\tМы в Омске\t\n')
    assert predicted(table, "a.jsonl") == {"1": [("Зоя", "PER")], "2": []}


def test_texts_outrank_the_numbers_of_inputs_that_have_no_ids():
    path = write("gold.jsonl", RECORDS)
    assert predicted(write("mine.jsonl", keyed("id", [0, 1])), path) == gold(path)


SENTENCES = ["Зоя B-PER\nЛи I-PER\n\n", "в O\nТвери B-LOC\n\n", "Клуб O\nМетеор B-ORG\n\n"]
CUTS = {
    "sentences": "{}{}{}",
    "documents": "-DOCSTART- O\n\n{}{}-DOCSTART- O\n\n{}",
    "other documents": "-DOCSTART- O\n\n{}-DOCSTART- O\n\n{}{}",
}


@pytest.mark.parametrize("own", CUTS)
@pytest.mark.parametrize("theirs", CUTS)
def test_the_same_tokens_may_be_cut_into_other_documents(theirs, own):
    path, mine = (
        write("gold.conll", CUTS[theirs].format(*SENTENCES)),
        write("a.conll", CUTS[own].format(*SENTENCES)),
    )
    assert predicted(mine, path) == gold(path)
    TASK.write_examples(Path("a.jsonl"), TASK.read_examples(mine))
    assert predicted("a.jsonl", path) == gold(path)


def test_other_tokens_are_refused_where_they_start():
    path = write("gold.conll", CUTS["documents"].format(*SENTENCES))
    with pytest.raises(UserError, match=r"line 4: .* After 'ЗояЛив' comes 'ОмскеКлуб.*not 'ТвериКлуб"):
        predicted(write("a.conll", "".join(SENTENCES).replace("Твери", "Омске")), path)
    with pytest.raises(UserError, match="comes nothing, not 'КлубМетеор'"):
        predicted(write("a.conll", "".join(SENTENCES[:2])), path)


@pytest.mark.parametrize("chunk", ["", "NN B-NP "])
def test_conllevals_input_is_scored_alone(chunk):
    lines = "Зоя {0}B-PER B-PER\nЛи {0}I-PER I-PER\nв {0}O O\nТвери {0}B-LOC B-ORG\n\nДождь {0}O O\n"
    path = write("output.txt", lines.format(chunk))
    assert workflows.evaluate(task="ner", predictions=path)["scores"]["span_f1"] == 0.5
    assert not TASK.carries_gold(write("a.txt", "".join(SENTENCES)))


TEXT = "🎉🎉 Зоя Лапина живёт в Твери, а клуб Метеор в Омске."
GOLD = (Span(3, 13, "PER"), Span(22, 27, "LOC"), Span(36, 42, "ORG"), Span(45, 50, "LOC"))


def mismatches(spans, *, has_gold=True, text=TEXT, wanted=GOLD):
    documents = [Document("1", text)]
    predictions = TASK.read_predictions(write("mine.jsonl", [{"id": "1", "spans": spans}]), documents)
    return " ".join(TASK.mismatches(Examples(documents, {"1": wanted} if has_gold else {}), predictions))


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ({"PER": "PERSON"}, "PERSON for PER"),
        ({"LOC": "GPE"}, "GPE for LOC"),
        ({"PER": "B-PER", "ORG": "LABEL_3"}, "B-PER for PER, LABEL_3 for ORG"),
        ({"PER": "Кто", "LOC": "Где", "ORG": "Что"}, "None of the predicted types (Где, Кто, Что)"),
    ],
)
def test_types_under_other_names_are_named(names, cause):
    assert cause in mismatches([(start, stop, names.get(type, type)) for start, stop, type in GOLD])


def test_one_span_does_not_show_that_a_type_is_abbreviated():
    wanted = tuple(Span(a, b, "PERCENT") for a, b, _ in GOLD[:2])
    assert mismatches([GOLD[0], GOLD[2]], wanted=(wanted[0], GOLD[2])) == ""
    assert "PER for PERCENT" in mismatches([(a, b, "PER") for a, b, _ in wanted], wanted=wanted)


@pytest.mark.parametrize("has_gold", [True, False])
@pytest.mark.parametrize(
    ("shift", "cause"),
    [
        ((0, -1), "ends seem to be inclusive"),
        ((1, 1), "count from 1. "),
        ((1, 0), "from 1, with the last character in"),
    ],
)
def test_shifted_offsets_are_named(shift, cause, has_gold):
    assert cause in mismatches([(a + shift[0], b + shift[1], type) for a, b, type in GOLD], has_gold=has_gold)


def test_other_counts_are_named():
    assert "UTF-16" in mismatches([(a + 2, b + 2, type) for a, b, type in GOLD[:3]], has_gold=False)
    assert "count tokens" in mismatches([(1, 3, "PER"), (5, 6, "LOC"), (9, 10, "ORG"), (11, 12, "LOC")])
    chinese = {"text": "他从北京去上海了", "wanted": (Span(2, 4, "LOC"), Span(5, 7, "LOC"))}
    assert "inclusive" in mismatches([(2, 3, "LOC"), (5, 6, "LOC")], **chinese)
    assert not mismatches(chinese["wanted"], **chinese) + mismatches(
        chinese["wanted"], has_gold=False, **chinese
    )


@pytest.mark.parametrize("has_gold", [True, False])
@pytest.mark.parametrize(
    "spans",
    [
        GOLD,
        [],
        [(a, b, "per") for a, b, _ in GOLD],
        [*GOLD, (14, 19, "MISC")],
        [*GOLD, (3, 6, "PER")],
        [*GOLD[:2], (36, 42, "MISC")],
        [(14, 19, "MISC")],
        [(3, 6, "PER"), (20, 27, "LOC"), (31, 42, "ORG")],
        [(3, 12, "PER"), *GOLD[1:]],
        [(4, 9, "PER"), (23, 25, "LOC"), (37, 40, "ORG")],
    ],
)
def test_a_weak_system_is_not_blamed(spans, has_gold):
    assert mismatches(spans, has_gold=has_gold) == ""
