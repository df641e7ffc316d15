"""What the shared tests need of detoxification and its scorers. `tests/cases.py` says what each name is."""

from baselines.detox.comments import Comment
from baselines.detox.scorers.texts import Text
from tests.cases import tiny_model

SCORES = {"copy": (0.6, 0.8), "delete": (0.6, 0.9)}
ON_LONG_TEXT = {"t5": ["baseline.max_tokens=32"]}


def settings(baseline, fixture):
    labelled = fixture("pairs_file")
    if baseline == "tag_and_fill":
        return fixture("filler_settings"), labelled
    usual = ["task=detox", f"train_file={labelled}"]
    own = fixture("detox_settings").get(baseline)
    return own or [*usual, *tiny_model("detox", baseline, lambda: fixture("detox_encoder"))], labelled


def odd_inputs(task, texts):
    numbered = [(str(number), text) for number, text in enumerate(texts)]
    return [Comment(id, text) if task == "detox" else Text(id, text, id) for id, text in numbered]
