"""Every baseline answers every input, with offsets into the untouched text."""

from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.core.interfaces import Examples
from tests import tiny
from tests.cases import CASES, cases_of
from tests.stored.test_format_1 import STORED

ODD = [
    *(
        "",
        " ",
        "\n\t",
        "🙂👨‍👩‍👧",
        "за\u0301мок",
        "за\u00adмок",
        "\u00ad",
        "\u200b",
        "а\u00a0б\u200bв",
        "а\u2028б",
    ),
    *("[MASK]", "</s> <pad> <unk> [SEP]", "\x00", "и\u0306од", "я" * 10_000),
]
MILLION = f"{tiny.FILLER} " * (1_000_000 // len(tiny.FILLER))


@pytest.mark.parametrize("baseline", CASES)
def test_every_input_gets_an_output_that_reads_back(baseline, opening, case):
    """A stored run spares training one."""
    cases, name = cases_of(baseline), baseline.split("/")[1]
    run = opening(name) if baseline in STORED else [f"run={workflows.train(*case(baseline)[0])}"]
    task = build(configure("predict", run)["task"])
    long = [] if name in getattr(cases, "SLOW_ON_LONG_TEXT", ()) else [MILLION]
    inputs = cases.odd_inputs(task.name, [*ODD, *long])
    task.write_examples(file := Path(f"odd.{task.examples_suffix}"), Examples(inputs))
    quick = getattr(cases, "ON_LONG_TEXT", {}).get(name, [])
    predictions = workflows.predict(*run, *quick, input=file, output="answers", precision="fp32")
    assert list(predictions) == [record.id for record in inputs]
    assert task.read_predictions(Path("answers"), task.read_inputs(file).inputs) == predictions


def test_offsets_point_into_the_untouched_text(opening):
    name = "Бори\u0301с\u00a0Пастер\u00adнак"
    texts = [f"{lead} {tiny.FILLER} {name} живёт в Туле и любит Газпром." for lead in [*ODD, MILLION]]
    tiny.write_jsonl(Path("odd.jsonl"), [{"text": text} for text in texts])
    predictions = workflows.predict(*opening("bert_tagger"), input="odd.jsonl", precision="fp32")
    for text, spans in zip(texts, predictions.values(), strict=True):
        assert [text[start:stop] for start, stop, _ in spans[-3:]] == [name, "Туле", "Газпром"]
