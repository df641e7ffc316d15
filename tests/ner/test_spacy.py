"""`baseline=spacy`. All but the first test need spaCy, and skip without it."""

import shutil
import sys

import pytest

from baselines import workflows
from tests.ner.reading import write

SPACY = ("task=ner", "baseline=spacy")


def test_without_spacy_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(workflows.UserError, match=r"pip install '\.\[spacy\]'"):
        workflows.evaluate(*SPACY, dataset="sample")


def test_a_run_keeps_its_pipeline_and_every_type(spacy_pipeline):
    gold = write("gold.jsonl", [{"text": "🙂 Чехов\r\nпишет «Чайку»\n", "spans": []}])
    run = workflows.train(*SPACY, f"baseline.pipeline={spacy_pipeline}", train_file=gold)
    shutil.rmtree(spacy_pipeline)
    assert workflows.predict(run=run, input=gold) == {"1": ((2, 7, "PER"), (15, 22, "WORK"))}


def test_a_missing_pipeline_a_long_text_and_no_tagger_are_named(spacy_pipeline, caplog):
    with pytest.raises(workflows.UserError, match=r"Could not load baseline\.pipeline=xx_absent"):
        workflows.evaluate(*SPACY, "baseline.pipeline=xx_absent", dataset="sample")
    settings = [*SPACY, f"baseline.pipeline={spacy_pipeline}", "baseline.exclude=[entity_ruler]"]
    with pytest.raises(workflows.UserError, match="'long' is over spaCy's limit"):
        workflows.predict(*settings, input=write("long.txt", "a" * 1_000_001))
    assert "No component" in caplog.text
