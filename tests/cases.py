"""For every baseline, the settings with which it learns a tiny set. A new baseline adds a line to CASES."""

import json
import shutil

import pytest
import torch
import transformers

from tests import tiny
from tests.servers import serving

NER, WSI = ("ner_settings", "names_file"), ("wsi_settings", "contexts_file")
LINKING, DETOX = ("linking_settings", "posts_file"), ("detox_settings", "pairs_file")
# baseline -> the fixtures of its training overrides and its labelled file
CASES = {
    "bert_tagger": NER,
    "rubert_tagger": NER,
    "http": ("http_settings", "names_file"),
    "no_entities": ("plain_ner_settings", "names_file"),
    "slovnet": ("plain_ner_settings", "names_file"),
    "adagram": WSI,
    "bert_clustering": WSI,
    "one_cluster": WSI,
    "random": WSI,
    "sense_inventory": WSI,
    "singletons": WSI,
    "substitutes": WSI,
    "word2vec_clustering": WSI,
    "always_nil": LINKING,
    "candidate_ranker": LINKING,
    "exact_match": LINKING,
    "most_frequent": LINKING,
    "classifier": DETOX,
    "copy": DETOX,
    "delete": DETOX,
    "edit_tagger": DETOX,
    "prompted_lm": DETOX,
    "t5": DETOX,
}
# An extra, and a large package that `make offline-kit WITHOUT=` can leave out
PACKAGES = {"slovnet": "slovnet", "substitutes": "wordfreq"}


@pytest.fixture
def plain_ner_settings(names_file):
    return ["task=ner", f"train_file={names_file}"]


@pytest.fixture
def http_settings(plain_ner_settings):
    spans = {record["text"]: json.dumps(record["spans"]).encode() for record in tiny.name_records()}
    with serving(lambda method, path, body: (200, spans[body.decode()])) as url:
        yield [*plain_ner_settings, f"baseline.url={url}"]


@pytest.fixture
def case(request, tmp_path):
    """Give a baseline's overrides for training, and its labelled file."""

    def find(baseline, layers=None):
        if baseline in PACKAGES:
            pytest.importorskip(PACKAGES[baseline])
        settings, labelled = map(request.getfixturevalue, CASES[baseline])
        own = settings[baseline] if isinstance(settings, dict) else settings
        deeper = with_layers(own, layers, tmp_path / f"{baseline}-{layers}") if layers else []
        return [*own, f"baseline={baseline}", f"dev_file={labelled}", *deeper], labelled

    return find


def with_layers(settings, layers, folder):
    """Give overrides for a deeper model than the settings name, with dropout."""
    source = [setting.partition("=")[2] for setting in settings if setting.startswith("baseline.model=")][-1]
    config = transformers.AutoConfig.from_pretrained(shutil.copytree(source, folder))
    config.num_hidden_layers = layers
    if config.is_encoder_decoder:
        config.update({"num_decoder_layers": layers, "dropout_rate": 0.1})
    torch.manual_seed(0)
    getattr(transformers, config.architectures[0])(config).save_pretrained(folder)
    return [f"baseline.model={folder}", *(f"baseline.layers={layers}" for s in settings if ".layers=" in s)]
