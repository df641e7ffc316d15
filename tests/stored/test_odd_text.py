"""Every baseline answers every input, with offsets into the untouched text."""

from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.interfaces import Examples
from baselines.detox.comments import Comment
from baselines.detox.scorers.texts import Text
from baselines.linking import records
from baselines.ner.spans import Document
from baselines.workflows.composition import configure
from baselines.workflows.config import build
from baselines.wsi.contexts import Context
from tests import tiny
from tests.stored.test_format_1 import BASELINES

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
SLOW = {"bert_tagger", "rubert_tagger", "slovnet"}  # our tagger reads the million in the last test


def inputs_for(task, texts):
    numbered = [(str(number), text) for number, text in enumerate(texts)]
    if task == "linking":  # the odd text is a mention, and the context of another
        spans = [[(0, 2), *[(2, 2 + min(len(text), 10_000))] * bool(text)] for text in texts]
        mentions = [tuple(records.Mention(str(n), *span) for n, span in enumerate(own)) for own in spans]
        return [
            records.Document(id, f"长江{text}", own)
            for (id, text), own in zip(numbered, mentions, strict=True)
        ]
    make = {"ner": Document, "wsi": lambda id, text: Context(id, "замок", text), "detox": Comment}
    return [make[task](id, text) if task in make else Text(id, text, id) for id, text in numbered]


@pytest.mark.parametrize("baseline", BASELINES)
def test_every_input_gets_an_output_that_reads_back(baseline, opening):
    task = build(configure("predict", opening(baseline), {})["task"])
    inputs = inputs_for(task.name, [*ODD, *[MILLION] * (baseline not in SLOW)])
    task.write_examples(file := Path(f"odd.{task.examples_suffix}"), Examples(inputs))
    quick = ["baseline.max_tokens=32"] * (baseline == "t5")
    predictions = workflows.predict(
        *opening(baseline), *quick, input=file, output="answers", precision="fp32"
    )
    assert list(predictions) == [record.id for record in inputs]
    assert task.read_predictions(Path("answers"), task.read_inputs(file).inputs) == predictions


def test_offsets_point_into_the_untouched_text(opening):
    name = "Бори\u0301с\u00a0Пастер\u00adнак"
    texts = [f"{lead} {tiny.FILLER} {name} живёт в Туле и любит Газпром." for lead in [*ODD, MILLION]]
    tiny.write_jsonl(Path("odd.jsonl"), [{"text": text} for text in texts])
    predictions = workflows.predict(*opening("bert_tagger"), input="odd.jsonl", precision="fp32")
    for text, spans in zip(texts, predictions.values(), strict=True):
        assert [text[start:stop] for start, stop, _ in spans[-3:]] == [name, "Туле", "Газпром"]
