"""`export`: a finished run as a folder for the Hub, with its model card."""

import logging
import shlex
import shutil
from pathlib import Path
from typing import Any

import yaml

from baselines.core.errors import UserError
from baselines.core.evaluation import SavedEvaluation
from baselines.core.run import Run
from baselines.core.writing import require_new_folder, staged, write_text
from baselines.reporting.card import model_card
from baselines.workflows import hub
from baselines.workflows.composition import configure_alone
from baselines.workflows.config import Config, leaves, set_leaf, stored_config
from baselines.workflows.overrides import MODEL_KEYS, READ_PATHS, WRITTEN_PATHS, parse

OWN_FILES = ("README.md", "run.json", "config.yaml", "metrics.jsonl")

log = logging.getLogger(__name__)


def export(*overrides: str, **keywords: object) -> Path:
    """Write a run with its model at the top, where transformers looks. Gives the folder."""
    settings = configure_alone("export", overrides, keywords)
    if not (settings["run"] and settings["output"]):
        raise UserError("Name a run and a new folder, as in: export run=runs/ner output=my-tagger")
    run, output = Run.open(settings["run"]), Path(settings["output"])
    run.require_finished()
    if run.exported:
        raise UserError(f"{run.folder} is an export already. To upload it, use `hf upload --private`.")
    if output.is_relative_to(run.model):
        raise UserError(f"output={output} lies in the run's model. Name a folder outside it.")
    require_new_folder(output, "output")
    if taken := [name for name in OWN_FILES if (run.model / name).exists()]:
        raise UserError(
            f"The model has a file {taken[0]}, and an export needs that name. Save it under another."
        )
    if settings["upload"] and not hub.HUB_ID.fullmatch(settings["upload"]):
        raise UserError(f"upload={settings['upload']} is not a Hub id. Write it as owner/name.")

    config, record = stored_config(run), _public_record(run)
    card = model_card(
        name=settings["upload"] or output.name,
        licence=settings["license"],
        config=config,
        record=record,
        model=run.model,
        evaluations=SavedEvaluation.of_run(run),
    )
    with staged(output) as draft:
        shutil.copytree(run.model, draft)
        exported = Run(draft, record)
        exported.update()
        write_text(
            exported.config_file, yaml.safe_dump(_public_config(config), allow_unicode=True, sort_keys=False)
        )
        write_text(draft / "README.md", card)
        if run.metrics_file.exists():
            shutil.copy(run.metrics_file, exported.metrics_file)
    log.info("Wrote %s", output)
    if not (target := config["baseline"]["_target_"]).startswith("baselines."):
        log.warning("The export does not hold the code of %s. Hand that out with it.", target)
    if settings["upload"]:
        log.info("Uploaded to %s", hub.upload(output, str(settings["upload"]), private=settings["private"]))
    return output


def _public_config(stored: Config) -> Config:
    """Leave out the paths of this machine, and the protocol, which is the next user's to choose."""
    config = {key: dict(value) if isinstance(value, dict) else value for key, value in stored.items()}
    config.pop("protocol", None)
    for key, value in list(leaves(config)):
        if key in (*READ_PATHS, *WRITTEN_PATHS):
            set_leaf(config, key, None)
        elif key in MODEL_KEYS and value:
            set_leaf(config, key, _short(value))
    return config


def _public_record(run: Run) -> dict[str, Any]:
    settings = []
    for override in map(parse, run.record.get("overrides", [])):
        key, value = override.key_or_group, override.value()
        if key not in WRITTEN_PATHS:
            is_path = key in (*READ_PATHS, *MODEL_KEYS) and value
            settings.append(f"{key}={_short(value)}" if is_path else str(override.input_line))
    record = {key: value for key, value in run.record.items() if key not in ("overrides", "wandb")}
    return record | {
        "exported": True,
        "command": shlex.join(["baselines", "train", *settings]),
        "model_revisions": {_short(name): commit for name, commit in record["model_revisions"].items()},
    }


def _short(name: object) -> str:
    """A Hub id stays whole. A path keeps its last part."""
    return str(name) if hub.HUB_ID.fullmatch(str(name)) else Path(str(name)).name
