"""Small CoNLL-U files, written in short: `Да|. Нет` has three tokens, and no space before the full stop."""

from pathlib import Path

from baselines.segmentation.task import SegmentationTask
from tests.runs import ROOT

SAMPLE = ROOT / "baselines/segmentation/sample"
TASK = SegmentationTask("segmentation")


def row(id, form, misc="_"):
    return "\t".join([str(id), form, *"_______", misc]) + "\n"


def block(sentence):
    tokens = [
        (form, "SpaceAfter=No" if rest else "_")
        for chunk in sentence.split()
        for rest, form in reversed(list(enumerate(reversed(chunk.split("|")))))
    ]
    return "".join(row(id, *token) for id, token in enumerate(tokens, start=1)) + "\n"


def write(name, *sentences):
    Path(name).write_text("".join(map(block, sentences)), encoding="utf-8")
    return Path(name)
