"""What the shared tests need of segmentation. `tests/cases.py` says what each name is."""

from baselines.segmentation.segments import Text
from tests.segmentation.treebanks import SAMPLE

SCORES = {"razdel": (0.6, 0.95), "regex": (0.3, 0.8)}
SLOW_ON_LONG_TEXT = {"boundary_classifier", "razdel"}  # a test of its own gives the classifier one


def settings(baseline, fixture):
    labelled = SAMPLE / "train.conllu"
    return ["task=segmentation", f"train_file={labelled}"], labelled


def odd_inputs(task, texts):
    return [Text(str(number), text) for number, text in enumerate(texts)]
