"""The one function by which predictions meet inputs."""

from pathlib import Path

import pytest

from baselines.core.errors import UserError
from baselines.core.files.columns import Row
from baselines.core.files.matching import Answer, Input, match
from baselines.core.ids import Problems, RowNumber

NAMED = [Input("a", "one"), Input("b", "two")]
NUMBERED = [Input(RowNumber(1), "one"), Input(RowNumber(2), "two")]


def matched(inputs, *answers, **options):
    listed = [Answer(f"line {n}", fields.pop("value", n), **fields) for n, fields in enumerate(answers, 1)]
    return match(Path("mine"), inputs, lambda _: listed, lambda _, answer: answer.value, **options)


@pytest.mark.parametrize(
    ("answers", "wanted"),
    [
        ([{"id": "b"}, {"id": "a"}], [2, 1]),
        ([{"id": "b", "text": "changed"}, {"id": "a", "text": "too"}], [2, 1]),
        ([{"other_ids": {"doc_id": "b"}}, {"other_ids": {"doc_id": "a"}}], [2, 1]),
        ([{"text": "two"}, {"text": " O ne"}], [2, 1]),
        ([{}, {}], [1, 2]),
    ],
)
def test_by_id_or_else_by_text_or_else_by_order(answers, wanted):
    assert matched(NAMED, *answers) == dict(zip("ab", wanted, strict=True))


def test_a_text_outranks_a_row_number_but_contradicts_a_real_id():
    assert matched(NUMBERED, {"id": "1", "text": "two"}, {"id": "2", "text": "one"}) == {"1": 2, "2": 1}
    with pytest.raises(UserError, match="the id is 'a', but the input with this text has the id 'b'"):
        matched(NAMED, {"id": "a", "text": "two"}, {"id": "b", "text": "one"})


def test_two_ids_that_disagree_are_refused():
    inputs = [record._replace(other_ids={"doc_id": record.text}) for record in NAMED]
    with pytest.raises(UserError, match=r"columns\.id="):
        matched(
            inputs, {"id": "a", "other_ids": {"doc_id": "two"}}, {"id": "b", "other_ids": {"doc_id": "one"}}
        )


def test_order_needs_equal_counts():
    with pytest.raises(UserError, match="has 1 predictions for 2 inputs"):
        matched(NAMED, {})


@pytest.mark.parametrize(("column", "cells"), [("body", ["two", "one"]), ("key", "ba"), ("index", "10")])
def test_order_is_not_used_if_a_column_shows_that_the_rows_were_moved(column, cells):
    with pytest.raises(UserError, match=f"the column '{column}' shows"):
        matched(NAMED, *({"row": Row("", {column: cell}, {})} for cell in cells))


def test_equal_texts_with_other_answers_match_only_in_the_inputs_order():
    inputs = [*NUMBERED, Input(RowNumber(3), "one")]
    assert matched(inputs, {"text": "one"}, {"text": "two"}, {"text": "one"}) == {"1": 1, "2": 2, "3": 3}
    assert matched(inputs, {"text": "two"}, *({"text": "one", "value": 0} for _ in "13"))["3"] == 0
    with pytest.raises(UserError, match="line 3 has the same text as line 2"):
        matched(inputs, {"text": "two"}, {"text": "one"}, {"text": "one"})


def test_every_problem_is_listed():
    with pytest.raises(Problems) as raised:
        matched(NAMED, {"id": "a"}, {"id": "a"}, {"id": "c"})
    assert [problem.id for problem in raised.value.all] == ["a", "c", "b"]


def test_an_optional_input_may_be_answered_or_not():
    assert matched(NAMED, {}, {}, optional={"a"}) == {"b": 2}
    assert matched(NAMED, {}, optional={"a"}) == {"b": 1}
