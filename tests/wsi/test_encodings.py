"""Each baseline that reads a file of its own, in WSI and in word similarity, takes `encoding=` for it."""

import shutil
from pathlib import Path

import pytest

from baselines import workflows

FILE_KEYS = (
    "train_file",
    "dev_file",
    "corpus",
    "baseline.vectors",
    "baseline.dictionary",
    "baseline.thesaurus",
)
WSI = ["adagram", "autoextend", "sense_encoder", "sense_inventory", "word2vec_clustering"]
SIMILARITY = ["enriched", "gensim", "navec", "nearest_senses", "supervised", "word_vectors"]


def in_cp1251(setting):
    key, _, value = setting.partition("=")
    if key not in FILE_KEYS or value.endswith(".tar"):
        return setting
    copy = Path((shutil.copytree if Path(value).is_dir() else shutil.copy)(value, key + Path(value).suffix))
    for file in copy.iterdir() if copy.is_dir() else [copy]:
        file.write_text(file.read_text("utf-8"), "cp1251")
    return f"{key}={copy}"


@pytest.mark.slow
@pytest.mark.parametrize("baseline", [*WSI, *SIMILARITY])
def test_files_in_another_encoding_give_the_same_answers(baseline, case):
    settings, labelled = case(baseline)
    runs = [workflows.train(*settings), workflows.train(*map(in_cp1251, settings), "encoding=cp1251")]
    plain, encoded = (workflows.predict(run=run, input=labelled) for run in runs)
    assert encoded == plain
