"""Seeded property tests of the formats, the tags and the metrics."""

import contextlib
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from baselines.core.errors import UserError
from baselines.core.evaluation import Evaluation
from baselines.core.interfaces import Examples
from baselines.detox.comments import Comment, one_line
from baselines.detox.scorers.task import Style
from baselines.linking import records
from baselines.ner import bio
from baselines.ner.spans import Document, Span, in_order
from baselines.wsi.contexts import Context
from tests import files
from tests.files import DETOX, LINKING, NER, WSI

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("PROPERTY_EXAMPLES", 40))
seeded = settings(
    derandomize=True,
    max_examples=EXAMPLES,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = ['"', "'", ",", ";", "\t", "\n", "\r", "\r\n", " ", "\u2028", "\x85", "\ufeff", "\x00", "\\", "NA"]
AWKWARD += ["1.10", "замок", "北", "🙂", "и\u0306", "{", "[", "<", "#", "=1+1", "a"]
texts = st.lists(st.sampled_from(AWKWARD), max_size=8).map("".join)
names = st.sampled_from(["1", "1.10", "1.1", "007", "NA", "null", "ё", "a b", 'a"b', "a,b", "北京", "id"])
id_lists = st.lists(names, min_size=1, max_size=5, unique=True)


@st.composite
def spans_of(draw, tokens):
    """Flat spans that lie on the tokens, and may touch."""
    cuts = sorted(draw(st.sets(st.integers(0, len(tokens)))))
    kinds = st.sampled_from([None, "PER", "LOC", "work-of-art"])
    pairs = [(first, stop, draw(kinds)) for first, stop in pairwise(cuts)]
    return tuple(Span(tokens[first][0], tokens[stop - 1][1], kind) for first, stop, kind in pairs if kind)


@st.composite
def layers_of(draw, tokens):
    """Spans that may nest, cross or share their offsets."""
    return tuple(in_order(dict.fromkeys([*draw(spans_of(tokens)), *draw(spans_of(tokens))])))


@st.composite
def ner_cases(draw, text=texts):
    inputs = [Document(id, draw(text)) for id in draw(id_lists)]
    letters = {d.id: [(n, n + 1) for n, letter in enumerate(d.text) if not letter.isspace()] for d in inputs}
    gold, answers = ({id: draw(layers_of(tokens)) for id, tokens in letters.items()} for _ in range(2))
    return Examples(inputs, gold), answers


@st.composite
def wsi_cases(draw):
    inputs = [Context(id, draw(st.sampled_from(["замок", "ключ"])), draw(texts)) for id in draw(id_lists)]
    labels = st.sampled_from(["1.1", "1.10", "NA"])
    gold, answers = ({context.id: draw(labels) for context in inputs} for _ in range(2))
    return Examples(inputs, gold), answers


@st.composite
def linking_cases(draw):
    def mentions():
        return tuple(records.Mention(id, 0, 1) for id in draw(id_lists))

    inputs = [records.Document(id, "北" + draw(texts), mentions()) for id in draw(id_lists)]
    links = st.sampled_from([records.Link(entity) for entity in ("NIL", "NA", "1.10", 'a"\tb')])
    gold, answers = ({d.id: {m.id: draw(links) for m in d.mentions} for d in inputs} for _ in range(2))
    return Examples(inputs, gold), answers


@st.composite
def detox_cases(draw):
    """Readers strip a comment, and take CRLF within it for a line end."""
    tidy = texts.map(lambda text: text.replace("\r", "").strip())
    inputs = [Comment(id, draw(tidy)) for id in draw(id_lists)]
    gold = {
        comment.id: tuple(draw(st.lists(tidy.filter(bool), min_size=1, max_size=3))) for comment in inputs
    }
    return Examples(inputs, gold), {comment.id: draw(tidy) for comment in inputs}


CASES = {NER: ner_cases(), WSI: wsi_cases(), LINKING: linking_cases(), DETOX: detox_cases()}
TASKS = pytest.mark.parametrize("task", CASES, ids=lambda task: task.name)


@TASKS
@seeded
@given(data=st.data(), packing=st.sampled_from(["", ".gz", ".zip"]))
def test_examples_read_back(task, data, packing):
    examples, _ = data.draw(CASES[task])
    task.write_examples(path := Path(f"examples.{task.examples_suffix}{packing}"), examples)
    assert task.read_examples(path) == examples


@pytest.mark.parametrize(
    ("task", "format"),
    [(NER, "jsonl"), (WSI, "csv"), (LINKING, "tsv"), (LINKING, "jsonl"), (DETOX, "mera"), (DETOX, "txt")],
    ids=lambda value: getattr(value, "name", value),
)
@seeded
@given(data=st.data())
def test_predictions_read_back(task, format, data):
    examples, answers = data.draw(CASES[task])
    task.write_predictions(path := Path(f"answers.{format}"), examples, answers, format)
    if format == "txt":
        answers = {id: one_line(answer) for id, answer in answers.items()}
        assume(not next(iter(answers.values())).startswith("\ufeff"))  # it cannot be told from a file's mark
    assert task.read_predictions(path, examples.inputs) == answers


@seeded
@given(data=st.data(), count=st.integers(0, 12))
def test_spans_become_tags_and_come_back(data, count):
    tokens = [(3 * n, 3 * n + 2) for n in range(count)]
    spans = data.draw(spans_of(tokens))
    tags = bio.spans_to_tags(spans, tokens)
    ends = [following[0] != "I" for following in [*tags[1:], "O"]]
    bioes = [
        {"B": "S", "I": "E", "O": "O"}[t[0]] + t[1:] if end else t for t, end in zip(tags, ends, strict=False)
    ]
    iob1 = [
        f"I{t[1:]}" if t[0] == "B" and t[1:] != before[1:] else t
        for before, t in zip(["O", *tags], tags, strict=False)
    ]
    assert [bio.tags_to_spans(scheme, tokens) for scheme in (tags, bioes, iob1)] == [spans] * 3


@TASKS
@seeded
@given(data=st.data())
def test_the_order_of_rows_changes_no_score(task, data):
    examples, answers = data.draw(ner_cases(st.just("а б в г д")) if task is NER else CASES[task])
    assume(any(examples.gold.values()))
    shuffled = examples.select(data.draw(st.permutations(examples.inputs)))
    first = Evaluation(task, examples, answers)
    second = Evaluation(task, shuffled, dict(data.draw(st.permutations(list(answers.items())))))
    assert (first.scores, first.signature) == (pytest.approx(second.scores), second.signature)


@seeded
@given(data=st.data())
def test_the_order_of_rows_changes_no_auc(data):
    task = Style("detox_sta")
    examples = task.from_dataset(Examples(files.COMMENTS, {"0": ("ну", "да"), "1": ("нет",)}))
    answers = {text.id: data.draw(st.sampled_from([0, 0.3, 0.7, 1])) for text in examples.inputs}
    shuffled = examples.select(data.draw(st.permutations(examples.inputs)))
    assert Evaluation(task, shuffled, answers).scores == pytest.approx(
        Evaluation(task, examples, answers).scores
    )


@seeded
@given(case=wsi_cases(), new=st.permutations(["1.1", "1.10", "NA", "x"]))
def test_renaming_clusters_changes_no_score(case, new):
    examples, answers = case
    renamed = dict(zip(["1.1", "1.10", "NA"], new, strict=False))
    wanted = Evaluation(WSI, examples, answers).scores
    assert Evaluation(WSI, examples, {id: renamed[label] for id, label in answers.items()}).scores == wanted
    gold = {id: renamed[label] for id, label in examples.gold.items()}
    assert Evaluation(WSI, Examples(examples.inputs, gold), answers).scores == wanted


INSERTS = [
    *(piece.encode() for piece in AWKWARD),
    b"",
    b"\xff",
    b"-1",
    b"9" * 5000,
    b"1e999",
    b"\\ud83d",
    b"null",
]
VALUES = [
    b"null",
    b"7",
    b"-1",
    b"1.5",
    b"1e999",
    b"true",
    b"[]",
    b"{}",
    b'""',
    b"[[1]]",
    b'[{"a": 1}]',
    b"9" * 30,
]


@pytest.mark.parametrize("name", files.SAMPLES)
@seeded
@given(chance=st.randoms(use_true_random=True))
def test_a_mutated_file_gives_a_result_or_our_error(name, chance):
    for _ in range(4):
        data = files.as_text(files.SAMPLES[name].content).encode()
        for _ in range(chance.randint(1, 3)):
            values = list(re.finditer(rb'"[^"]*"(?!:)(?=[,}\]])|\d+|\[[^][]*\]', data))
            if values and chance.random() < 0.4:  # the syntax stays whole, and a type changes
                (start, stop), new = chance.choice(values).span(), chance.choice(VALUES)
            else:
                start, new = chance.randint(0, len(data)), chance.choice(INSERTS)
                stop = start + chance.choice([0, 0, 1, 2, 6, 20, 1000])
            data = data[:start] + new + data[stop:]
        with contextlib.suppress(UserError):
            assert files.read(name, data) is not None
