"""`export`: a finished run as a folder for the Hub, with its model card."""

import logging
import os
import shlex
import shutil
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml

from baselines.config import catalog, declarations, hub
from baselines.config.composition import configure_alone
from baselines.config.nodes import Node, build, leaves, set_leaf, stored_config
from baselines.config.overrides import Argument, parse
from baselines.config.sources import FIELDS
from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import HasOnnxForm
from baselines.core.run import ONNX_FORMAT_VERSION, Run
from baselines.core.seen import SEEN_FILE
from baselines.core.settings import Pretrained, Role, Setting
from baselines.core.spec import TaskSpec
from baselines.core.writing import link_shards, require_new_folder, staged, write_text
from baselines.engine import onnx
from baselines.engine.language.base import ADAPTERS, Base
from baselines.engine.onnx.quantization import quantize
from baselines.publishing.card import model_card

OWN_FILES = ("README.md", "run.json", "config.yaml", "metrics.jsonl", SEEN_FILE)
FORMATS = ("native", "merged", "onnx")

log = logging.getLogger(__name__)


def export(*overrides: Argument, **keywords: object) -> Path:
    """Write a run with its model at the top, where transformers looks. Gives the folder."""
    settings = configure_alone("export", overrides, keywords)
    if not (settings["run"] and settings["output"]):
        raise UserError("Name a run and a new folder, as in: export run=runs/mine output=my-model")
    run, output = Run.open(settings["run"]), Path(settings["output"])
    run.require_finished()
    onnx_precision = _onnx_precision(settings, run)
    merges = _merges(settings, run)
    if run.exported and onnx_precision == run.onnx_precision and not merges:
        raise UserError(f"{run.folder} is an export already. To upload it, use `hf upload --private`.")
    if output.is_relative_to(run.model):
        raise UserError(f"output={output} lies in the run's model. Name a folder outside it.")
    require_new_folder(output, "output")
    if taken := [name for name in OWN_FILES if (run.model / name).exists() and not run.exported]:
        raise UserError(
            f"The model has a file {taken[0]}, and an export needs that name. Save it under another."
        )
    if settings["upload"] and not hub.HUB_ID.fullmatch(settings["upload"]):
        raise UserError(f"upload={settings['upload']} is not a Hub id. Write it as owner/name.")

    config = stored_config(run)
    spec = catalog.specs().get(name := config["task"]["name"]) or TaskSpec(name)
    config.pop(spec.metric_group, None)  # that is the next user's to choose
    declared = declarations.of_stored(config, spec)
    record = run.record if run.exported else _public_record(run, declared)
    if onnx_precision:
        record = record | {"onnx": {"format_version": ONNX_FORMAT_VERSION, "precision": onnx_precision}}
    converter = _converter(config) if onnx_precision and not run.onnx_precision else None
    card = model_card(
        run, settings["upload"] or output.name, settings["license"], config, record, spec.card_note
    )
    with staged(output) as draft:
        # An export may be a clone or a download, with hidden folders.
        shutil.copytree(run.model, draft, ignore=shutil.ignore_patterns(".*") if run.exported else None)
        if merges:
            from baselines.engine.language.weights import merge_in  # it loads torch

            log.info("Merging the adapters into their base model.")
            merge_in(draft)
        if converter:
            log.info("Converting the model to ONNX.")
            converter.convert_to_onnx(draft)
        if onnx_precision == "int8":
            for graph in sorted(draft.rglob("*.onnx")):
                quantize(graph)
        link_shards(draft)  # those of an ensemble's members
        exported = Run(draft, record)
        exported.update()
        public = _public_config(config, declared)
        write_text(exported.config_file, yaml.safe_dump(public, allow_unicode=True, sort_keys=False))
        write_text(draft / "README.md", card)
        for file in filter(Path.exists, (run.metrics_file, run.folder / SEEN_FILE)):
            shutil.copy(file, draft)
    log.info("Wrote %s", output)
    if not (target := config["baseline"]["_target_"]).startswith("baselines."):
        log.warning("The export does not hold the code of %s. Hand that out with it.", target)
    if settings["upload"]:
        log.info("Uploaded to %s", hub.upload(output, str(settings["upload"]), private=settings["private"]))
    return output


def _onnx_precision(settings: Node, run: Run) -> str | None:
    """Give None for the other formats."""
    format, precision = (str(settings[key]).lower() for key in ("format", "precision"))
    if format not in FORMATS:
        raise unknown("format", settings["format"], FORMATS)
    if precision not in onnx.PRECISIONS:
        raise unknown("precision", settings["precision"], onnx.PRECISIONS)
    if format != "onnx":
        if precision != "fp32":
            advice = "To use int8 without ONNX, give precision=int8 to `predict`."
            raise UserError(f"An export in {precision} needs format=onnx. {advice}")
        return run.onnx_precision
    if run.onnx_precision == "int8" and precision == "fp32":
        raise UserError(
            f"{run.folder} is in int8, and cannot be turned back into fp32. Name its run instead."
        )
    return precision


def _merges(settings: Node, run: Run) -> bool:
    """Adapters on a folder of this machine would be of no use elsewhere."""
    is_asked = str(settings["format"]).lower() == "merged"
    base = Base.of(run.model) if (run.model / ADAPTERS).exists() else None
    if is_asked and not base:
        raise UserError(f"{run.folder} has no adapters to merge. Leave format= out.")
    return is_asked or bool(base and base.is_folder)


def _converter(config: Node) -> HasOnnxForm:
    if isinstance(baseline := build(config["baseline"]), HasOnnxForm):
        return baseline
    raise UserError(
        f"{type(baseline).__name__} has no ONNX form. Export it without format=onnx. "
        "To speed up a neural baseline on a CPU, predict with precision=fast."
    )


def _public_config(stored: Node, declared: Mapping[str, Setting]) -> Node:
    """Leave out the paths of this machine, and how the files there were read."""
    config = deepcopy(stored) | dict.fromkeys(stored.keys() & FIELDS)
    for key, value in list(leaves(config)):
        setting = declared.get(key, Setting())
        if setting.mark(Pretrained) and value:
            set_leaf(config, key, _short(value))
        elif setting.is_path or setting.has(Role.ADDRESS):
            set_leaf(config, key, None)
        elif _is_absolute(value):
            log.warning("The export keeps %s=%s, since its class does not declare it as a file.", key, value)
    return config


def _public_record(run: Run, declared: Mapping[str, Setting]) -> dict[str, Any]:
    settings = []
    for override in parse(run.record.get("overrides", [])):
        setting = declared.get(key := catalog.full_key(override.key), Setting())
        is_path = setting.is_path or setting.mark(Pretrained) or _is_absolute(override.value)
        if not (setting.has(Role.WRITTEN, Role.ADDRESS) or key.startswith("hydra.")):
            paths = (override.as_texts() if setting.takes_list else override.as_text()).value
            short = f"[{','.join(map(_short, paths))}]" if isinstance(paths, list) else _short(paths)
            settings.append(f"{key}={short}" if is_path and override.value else str(override))
    record = {key: value for key, value in run.record.items() if key not in ("overrides", "wandb", "files")}
    return record | {
        "exported": True,
        "command": shlex.join(["baselines", "train", *settings]),
        "model_revisions": {_short(name): commit for name, commit in record["model_revisions"].items()},
    }


def _short(name: object) -> str:
    """A Hub id stays whole. A path keeps its last part."""
    return str(name) if hub.HUB_ID.fullmatch(str(name)) else Path(str(name)).name


def _is_absolute(value: object) -> bool:
    return isinstance(value, str) and os.path.isabs(value)
