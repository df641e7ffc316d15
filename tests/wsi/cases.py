"""What the shared tests need of WSI. `tests/cases.py` says what each name is."""

import pytest

from baselines.wsi.contexts import Context
from tests.cases import tiny_model

SCORES = dict.fromkeys(["one_cluster", "random", "singletons"], (-1, 0.2))


def settings(baseline, fixture):
    if baseline == "substitutes":
        pytest.importorskip("wordfreq")  # `make offline-kit WITHOUT=` can leave it out
    labelled = fixture("contexts_file")
    usual = ["task=wsi", f"train_file={labelled}"]
    own = fixture("wsi_settings").get(baseline)
    return own or [*usual, *tiny_model("wsi", baseline, lambda: fixture("wsi_encoder"))], labelled


def odd_inputs(task, texts):
    return [Context(str(number), "замок", text) for number, text in enumerate(texts)]


def call_keywords(inputs):
    return {"word": [context.word for context in inputs]}
