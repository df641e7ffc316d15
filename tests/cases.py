"""Finds every baseline, so that the shared tests need no list of them.

Each task has `tests/<its package>/cases.py`, with these names:

- `settings(baseline, fixture)` gives the overrides with which a baseline learns a tiny set, and its file.
- `odd_inputs(task, texts)` makes the task's inputs of any texts.
- If a loaded model needs more than texts, `call_keywords(inputs)` gives the keywords of its call.
- `SCORES` has the range of each baseline that cannot score over .95 on the tiny set.
- If need be, `SLOW_ON_LONG_TEXT` spares a baseline the longest text, and `ON_LONG_TEXT` has overrides.
"""

import shutil
from functools import partial
from importlib import import_module

import pytest
import torch
import transformers

from baselines.config import catalog, hub
from baselines.config.composition import configure
from tests.language import cases as language

SPECS = catalog.specs(installed=False)
# Tasks that share a folder of baselines test them once.
_FILES = {
    file: task
    for task, spec in reversed(SPECS.items())
    for file in catalog.files("baseline", [spec]).values()
}
CASES = sorted(f"{task}/{file.stem}" for file, task in _FILES.items())
# Those whose own file names a class that runs on a device. A file with no class is a variant of another.
ON_DEVICES = [
    case
    for task, spec in SPECS.items()
    for name, target in hub.targets("baseline", [spec])
    if (case := f"{task}/{name}") in CASES and catalog.resolve(target).uses_runtime
]


def cases_of(case):
    """Give the module that has the cases of a task, named alone or as task/baseline."""
    [(_, target)] = [found for found in hub.targets("task", SPECS.values()) if found[0] == case.split("/")[0]]
    return import_module(f"tests.{target.split('.')[1]}.cases")


def tiny_model(task, baseline, folder):
    """Give the overrides that put a tiny encoder in the place of each model of a baseline."""
    config = configure("train", [f"task={task}", f"baseline={baseline}"])
    config.settle_component("baseline")
    return [f"{key}={folder()}" for key in config.models("baseline.")]


@pytest.fixture
def case(request, tmp_path):
    """Give a baseline's overrides for training, and its labelled file."""

    def find(name, layers=None):
        [full] = [case for case in CASES if name in (case, case.split("/")[1])]
        baseline = full.split("/")[1]
        is_shared = baseline.endswith("_lm") and full != "detox/prompted_lm"
        settings = partial(language.settings, full.split("/")[0]) if is_shared else cases_of(full).settings
        own, labelled = settings(baseline, request.getfixturevalue)
        deeper = with_layers(own, layers, tmp_path / f"{baseline}-{layers}") if layers else []
        return [*own, f"baseline={baseline}", f"dev_file={labelled}", *deeper], labelled

    return find


def with_layers(settings, layers, folder):
    """Give overrides for a deeper model than the settings name, with dropout."""
    source = [setting.partition("=")[2] for setting in settings if setting.startswith("baseline.model=")][-1]
    config = transformers.AutoConfig.from_pretrained(shutil.copytree(source, folder))
    config.num_hidden_layers = layers
    config.hidden_dropout_prob = 0.1
    if config.is_encoder_decoder:
        config.update({"num_decoder_layers": layers, "dropout_rate": 0.1})
    torch.manual_seed(0)
    getattr(transformers, config.architectures[0])(config).save_pretrained(folder)
    return [f"baseline.model={folder}", *(f"baseline.layers={layers}" for s in settings if ".layers=" in s)]
