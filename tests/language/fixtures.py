import functools
import json

import pytest

from baselines import workflows
from baselines.workflows.support.command import Command
from tests.language import world

FILES = {"ner": "names_file", "wsi": "contexts_file", "linking": "posts_file", "detox": "pairs_file"}
STEPS = {"ner": 220, "wsi": 150, "linking": 80, "detox": 200}
TEMPLATE = "{{ text }}"  # a tiny model learns sooner without instructions


@pytest.fixture(scope="session")
def language_data(request, tmp_path_factory):
    """Give a task's tiny labelled file, and the overrides that ask about it."""
    (template := tmp_path_factory.mktemp("template") / "turn.jinja").write_text(TEMPLATE)

    def find(task):
        own = [f"kb={request.getfixturevalue('kb_file')}"] if task == "linking" else []
        own += ["baseline.types=[PER,LOC,ORG]"] if task == "ner" else []
        own += [f"baseline.template={template}", "baseline.shots=0"]
        return request.getfixturevalue(FILES[task]), [f"task={task}", *own]

    return find


@pytest.fixture(scope="session")
def chat_encoder(language_data, tmp_path_factory):
    """Give the folder of a chat model that knows a task's tiny set by heart. `tuned_lm` has taught it."""

    @functools.cache
    def train(task):
        (labelled, settings), folder = language_data(task), tmp_path_factory.mktemp(task)
        settings = [*settings, "baseline=tuned_lm", f"train_file={labelled}", "device=cpu", "precision=fp32"]
        command = Command("train", [*settings, f"baseline.model={world.chat_model(folder / 'blank', [])}"])
        command.give_resources(command.read_resources())
        command.baseline.prepare(examples := command.task.read_examples(labelled))
        texts = [
            text for question, reply in command.baseline.solved(examples) for text in (question.text, reply)
        ]
        base = world.chat_model(folder / "base", [*texts, json.dumps({"entry": 0})])
        trainer = {"max_steps": STEPS[task], "learning_rate": 4e-3, "lora_rank": None, "dev_fraction": 0}
        trainer |= {"batch_size": 8, "micro_batch_size": None, "checkpoint_every_steps": None}
        run = workflows.train(*settings, f"baseline.model={base}", trainer=trainer, run_dir=folder / "run")
        return run / "model"

    return train
