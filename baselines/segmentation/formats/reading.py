"""Choosing the reader of inputs, gold and predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.files.columns import JSON, format_of_predictions, table_format
from baselines.core.files.formats import format_of
from baselines.core.interfaces import Examples
from baselines.corpora import conllu
from baselines.corpora.plain_texts import INPUTS, or_else
from baselines.segmentation.formats import records, running, sentences, treebank
from baselines.segmentation.segments import Segmentation, Text

CONLLU = replace(conllu.FORMAT, read=treebank.read)
WITH_ROWS = (table_format(records.ROLES), JSON)
LABELLED = or_else((CONLLU, *WITH_ROWS, sentences.LIST), "lines", sentences.read_lines)


def stream_texts(path: Path) -> Iterable[Text]:
    if (format := format_of(path, INPUTS)) is conllu.FORMAT:
        return running.examples_of(treebank.read(path), path).inputs
    return map(records.text_of, format.read(path))


def read_examples(path: Path) -> Examples[Text, Segmentation]:
    if (format := format_of(_one_file(path), LABELLED)) in WITH_ROWS:
        return records.read_examples(format.read, path)
    return running.examples_of(format.read(path), path)


def read_predictions(path: Path, inputs: Sequence[Text]) -> dict[str, Segmentation]:
    if (format := format_of_predictions(_one_file(path), LABELLED)) in WITH_ROWS:
        return records.read_predictions(format.read, path, inputs)
    return running.predictions_of(list(format.read(path)), path, inputs)


def _one_file(path: Path) -> Path:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Gold and predictions are one file, so join its files.")
    return path
