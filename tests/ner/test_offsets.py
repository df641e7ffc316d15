"""Offsets and spans that need repair get the same one in every format."""

import json
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.ner.spans import Document
from baselines.ner.task import NerTask
from tests.files import as_text
from tests.ner.reading import TASK, gold, predicted, write

TEXT = "Зоя пишет:\r\n🎉🎉🎉 Ян едет в Омск,\r\nа из Омска едет Ян."
SPANS = [(0, 3, "PER"), (16, 18, "PER"), (26, 30, "LOC"), (49, 51, "PER")]
COUNTS = {
    "UTF-16": lambda start, stop: [len(TEXT[:n].encode("utf-16-le")) // 2 for n in (start, stop)],
    "bytes": lambda start, stop: [len(TEXT[:n].encode()) for n in (start, stop)],
    "CRLF as one": lambda start, stop: [len(TEXT[:n].replace("\r", "")) for n in (start, stop)],
    "a browser": lambda *span: [len(TEXT[:n].replace("\r", "").encode("utf-16-le")) // 2 for n in span],
    "inclusive": lambda start, stop: [start, stop - 1],
    "from 1": lambda start, stop: [start + 1, stop + 1],
}


def saved(form, spans):
    """Each span is a start, a stop, a type and its own text."""
    own = [dict(zip(("start", "stop", "type", "text"), span, strict=True)) for span in spans]
    if form == "jsonl":
        return write("a.jsonl", [{"id": "1", "text": TEXT, "spans": own}])
    if form == "table":
        rows = [["id", "text", "spans"], ["1", f'"{TEXT}"', json.dumps(own)]]
        return write("a.tsv", as_text(rows))
    if form == "label_studio":
        result = [
            {"value": {"start": a, "end": b, "labels": [type], "text": name}} for a, b, type, name in spans
        ]
        return write("a.json", [[{"id": 1, "data": {"text": TEXT}, "annotations": [{"result": result}]}]])
    write("brat/1.ann", "".join(f"T{n}\t{s[2]} {s[0]} {s[1]}\t{s[3]}\n" for n, s in enumerate(spans)))
    return write("brat/1.txt", TEXT).parent


def both_sides(path):
    return TASK.read_examples(path).gold["1"], TASK.read_predictions(path, [Document("1", TEXT)])["1"]


@pytest.fixture(params=["jsonl", "table", "label_studio", "brat"])
def form(request):
    return request.param


@pytest.mark.parametrize("count", COUNTS)
def test_offsets_that_miss_their_own_text_are_repaired(form, count, caplog):
    path = saved(form, [(*COUNTS[count](a, b), type, TEXT[a:b]) for a, b, type in SPANS])
    assert both_sides(path) == (tuple(SPANS),) * 2
    assert "recounted the offsets" in caplog.text


def test_right_offsets_give_no_warning(form, caplog):
    assert (
        both_sides(saved(form, [(*span, TEXT[span[0] : span[1]]) for span in SPANS])) == (tuple(SPANS),) * 2
    )
    assert [record for record in caplog.records if record.levelname == "WARNING"] == []


def test_whitespace_at_an_edge_is_trimmed(form, caplog):
    spans = [(0, 4, "PER", "Зоя "), (15, 18, "PER", "Ян"), (25, 30, "LOC", " Омск"), (48, 51, "PER", " Ян")]
    assert both_sides(saved(form, spans)) == (tuple(SPANS),) * 2
    assert "trimmed whitespace from the edges of 4 spans" in caplog.text


def test_overlapping_spans_are_all_kept(form):
    spans = [(16, 23, "EVENT"), (16, 18, "PER"), (19, 30, "TRIP"), (26, 30, "CITY"), (26, 30, "LOC")]
    path = saved(form, [(*span, TEXT[span[0] : span[1]]) for span in [spans[1], *spans]])
    assert both_sides(path) == (tuple(spans),) * 2


@pytest.mark.parametrize("name", ["Ян", "Тверь", "Омск"])
def test_a_span_that_no_count_explains_is_refused(form, name):
    with pytest.raises(UserError, match=f"the span 4-8 holds 'пише', not its own text '{name}'"):
        gold(saved(form, [(4, 8, "PER", name)]))


def test_one_way_of_counting_must_fit_the_whole_file():
    records = [
        {"text": "Зоя спит", "spans": [{"start": 0, "stop": n, "type": "PER", "text": "Зоя"}]} for n in (3, 2)
    ]
    with pytest.raises(UserError, match=r"line 2: .* no one way of counting fits"):
        gold(write("a.jsonl", records))


def test_the_proven_counting_holds_for_predictions_with_no_texts_and_spans_with_no_quote():
    path = write("gold.jsonl", [{"text": "Зоя спит", "spans": [[0, 3, "PER"]]}] * 2)
    quoted = {"start": 0, "stop": 2, "type": "PER", "text": "Зоя"}
    assert predicted(write("mine.jsonl", [{"spans": [[0, 2, "PER"]]}, {"spans": [quoted]}]), path) == gold(
        path
    )


def test_a_normal_form_keeps_its_offsets_except_in_brat_and_another_name_is_refused(caplog):
    assert gold(saved("jsonl", [(38, 43, "LOC", "Омский")])) == {"1": [("Омска", "LOC")]}
    assert "kept the offsets of 1 spans" in caplog.text
    for form, name in (("brat", "Омский"), ("jsonl", "Зоя"), ("jsonl", "Омска едет")):
        with pytest.raises(UserError, match=f"holds 'Омска', not its own text '{name}'"):
            gold(saved(form, [(38, 43, "LOC", name)]))


def test_the_word_of_a_transformers_pipeline_is_checked_like_a_text():
    def name(text, start, end, word):
        span = {"entity_group": "X", "word": word, "start": start, "end": end}
        return gold(write("a.jsonl", [{"text": text, "spans": [span]}]))["1"][0][0]

    assert name("😀😀 São Paulo wins", 5, 14, "sao paulo") == "São Paulo"
    assert (name("Lens", 2, 4, "##ns"), name("在北京", 1, 3, "[UNK] 京")) == ("ns", "北京")


def test_a_dictionary_form_as_a_spans_text_does_not_move_it():
    path = saved("jsonl", [(38, 43, "LOC", "омск"), (0, 3, "PER", "ЗОЯ")])
    assert gold(path) == {"1": [("Зоя", "PER"), ("Омска", "LOC")]}


def test_gold_that_seems_miscounted_is_refused_unless_it_quotes_its_spans(caplog):
    with pytest.raises(UserError, match="ends seem to be inclusive"):
        gold(write("a.jsonl", [{"text": TEXT, "spans": [[0, 2, "PER"], [26, 29, "LOC"]]}]))
    examples = TASK.read_examples(saved("jsonl", [(0, 2, "PER", "Зо"), (26, 29, "LOC", "Омс")]))
    assert "2 spans start or end inside a word, such as 'Зо'" in caplog.text
    TASK.write_examples(path := Path("again.jsonl"), examples)
    assert gold(path) == {"1": [("Зо", "PER"), ("Омс", "LOC")]}


def test_a_discontinuous_brat_span_is_repaired_piece_by_piece():
    write("brat/1.ann", "T1\tTRIP 19 21;29 33\tЯн Омск\n")
    folder = write("brat/1.txt", TEXT).parent
    assert gold(folder, NerTask("ner", discontinuous="split")) == {"1": [("Ян", "TRIP"), ("Омск", "TRIP")]}


def with_gap():
    write("brat/1.ann", "T1\tLOC 0 4\tОмск\nT2\tPER 15 21;5 9;22 27\tПетров Иван Лукич\n")
    return write("brat/1.txt", "Омск Иван и Ян Петров\nЛукич").parent


@pytest.mark.parametrize(
    ("choice", "names"),
    [("cover", ["Иван и Ян Петров\nЛукич"]), ("split", ["Иван", "Петров\nЛукич"]), ("skip", [])],
)
def test_a_setting_says_what_becomes_of_a_span_with_gaps(choice, names):
    spans = [("Омск", "LOC"), *((name, "PER") for name in names)]
    folder = with_gap()
    assert gold(folder, NerTask("ner", discontinuous=choice)) == {"1": spans}
    result = workflows.evaluate(task="ner", gold=folder, predictions=folder, discontinuous=choice)
    assert result["scores"]["span_f1"] == 1


def test_a_span_with_gaps_is_refused_by_default_but_its_text_is_an_input():
    blank = {"task": "ner", "baseline": "no_entities"}
    with pytest.raises(UserError, match=r"(?s)1\.ann, line 2: the span 'Иван … Петров.*discontinuous=cover"):
        workflows.evaluate(**blank, gold=with_gap())
    with pytest.raises(UserError, match="Did you mean 'split'"):
        workflows.evaluate(**blank, gold="brat", discontinuous="splitt")
    assert workflows.predict(**blank, input="brat") == {"1": ()}


def test_a_span_that_brat_broke_at_a_line_end_has_no_gap(caplog):
    write("brat/1.ann", "T1\tPER 0 4;6 12\tИван Петров\n")
    assert gold(write("brat/1.txt", "Иван\r\nПетров").parent) == {"1": [("Иван\r\nПетров", "PER")]}
    assert not caplog.text


@pytest.mark.parametrize(
    "span",
    [
        {"start": 26.0, "end": 30.0, "label": "LOC"},
        {"start": "26", "stop": " 30.0", "type": "LOC"},
        {"start": 6, "end": 7, "start_char": 26, "end_char": 30, "label": "LOC"},
        ["26", 30.0, "LOC"],
    ],
)
def test_a_span_has_several_spellings(span):
    assert gold(write("a.jsonl", [{"text": TEXT, "spans": [span]}])) == {"1": [("Омск", "LOC")]}


@pytest.mark.parametrize(
    "span", [[26.5, 30, "LOC"], [True, 30, "LOC"], [26, 30, 1], {"start": 26, "label": "LOC"}]
)
def test_what_is_no_span_is_refused(span):
    with pytest.raises(UserError, match=r"line 1: .* is not a span"):
        gold(write("a.jsonl", [{"text": TEXT, "spans": [span]}]))
