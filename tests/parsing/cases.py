"""What the shared tests need of parsing. `tests/cases.py` says what each name is."""

from baselines.corpora.conllu import Row, Sentence
from baselines.parsing.records import Passage
from tests.runs import ROOT

SCORES = {"chain": (-1, 0.2), "slovnet": (0.8, 1)}
SLOW_ON_LONG_TEXT = {"biaffine", "chain", "slovnet"}  # test_biaffine.py has a long sentence of its own
SAMPLE = ROOT / "baselines/parsing/sample"
LABELLED = SAMPLE / "dev.conllu"


def learning(model):
    """Overrides with which a tiny encoder learns the sample's dev file."""
    return [
        *("task=parsing", f"train_file={LABELLED}", f"dev_file={LABELLED}", f"baseline.model={model}"),
        *("baseline.size=32", "baseline.dropout=0", "baseline.head_rate_factor=10", "device=cpu"),
        *("trainer.max_steps=30", "trainer.eval_every_steps=30", "trainer.learning_rate=2e-3"),
        "precision=fp32",
    ]


def settings(baseline, fixture):
    if baseline == "biaffine":
        return learning(fixture("bert")), LABELLED
    return ["task=parsing", f"train_file={LABELLED}"], LABELLED


def odd_inputs(task, texts):
    """CoNLL-U has no empty sentence, so each text gets a last word."""
    sentences = ([Row(str(n), form) for n, form in enumerate([*text.split(), "."], 1)] for text in texts)
    return [Passage.of(str(n), [Sentence(tuple(rows))]) for n, rows in enumerate(sentences, 1)]
