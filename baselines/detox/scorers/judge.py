"""One scoring model, with a cache of its outputs for the source comments."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
import yaml
from numpy.typing import NDArray

from baselines.core.digests import digest, file_digest
from baselines.core.downloads.sources import cache_folder
from baselines.core.errors import NoModel, UserError, some
from baselines.core.reading import read_text
from baselines.core.run import Run
from baselines.core.writing import staged
from baselines.corpora.vectors.packed_arrays import DamagedArray, packed, unpacked
from baselines.detox.scorers.reading import TextOrPair, run_by_length
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime

BATCH_SIZE = 32
CACHE_VERSION = 2  # raise it when the same model and sources would give other numbers

log = logging.getLogger(__name__)


class Judge:
    """Gives the probability of `label` or, with no label, a text's unit vector. `key` is its setting.

    It works in fp32 whatever the run's precision, so that a score does not depend on the machine.
    """

    def __init__(
        self, key: str, label: int | str | None, device: str, model: str, revision: str | None
    ) -> None:
        if not model:
            raise UserError(f"{key} is empty. Name a model, or leave that score out with metrics=.")
        source = _model_of_run(model, key) if Path(model, "run.json").is_file() else model
        with pretrained.advising(
            f"Name another model or a run folder with {key}=, or leave that score out, as in metrics=chrf. "
            "protocol=local needs no official model: `make scorers` builds its own (see docs/detox.md)."
        ):
            self._tokenizer = pretrained.load_tokenizer(source, revision)
            self._model = _load(source, revision, has_head=label is not None)
        Runtime(device, "fp32").place(self._model).eval()
        self._column = None if label is None else _column(self._model.config, label, f"{key}={model}")
        self._version = pretrained.resolved_revision(source, revision) or _fingerprint(Path(source))
        self._source = source
        self.name = f"{Path(model).resolve().name if Path(model).is_dir() else model}@{self._version[:8]}"

    def copy_to(self, folder: Path, place: Path) -> dict[str, str | None]:
        """Give settings that name this model on another machine: its commit, or a copy under `folder`."""
        if not Path(self._source).is_dir():
            return {"model": self._source, "revision": self._version}
        copy = place / self.name.rpartition("@")[0]
        shutil.copytree(self._source, folder / copy)
        return {"model": f"./{copy.as_posix()}", "revision": None}

    def read(self, texts: Sequence[TextOrPair]) -> NDArray[np.float32]:
        output = "pooler_output" if self._column is None else "logits"
        rows = run_by_length(self._model, self._tokenizer, texts, output, BATCH_SIZE)
        if self._column is None:
            return torch.nn.functional.normalize(rows).numpy()
        return (rows.sigmoid() if rows.shape[1] == 1 else rows.softmax(1))[:, self._column].numpy()

    def compare(
        self, sources: list[str], outputs: list[str]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Run the model on sources and outputs. An output that equals a source reuses its result."""
        before = self._read_once(sources)
        known = dict(zip(sources, before, strict=True))
        if new := [output for output in outputs if output not in known]:
            known.update(zip(new, self.read(new), strict=True))
        return before, np.stack([known[output] for output in outputs])

    def _read_once(self, sources: list[str]) -> NDArray[np.float32]:
        path = cache_folder("scores") / f"{digest([CACHE_VERSION, self._version, self._column, sources])}.bin"
        with suppress(OSError, DamagedArray):  # an unreadable cache is a cache miss
            return unpacked(path.read_bytes())
        rows = self.read(sources)
        try:
            with staged(path) as draft:
                draft.write_bytes(packed(rows))
        except OSError as error:
            log.warning("The sources' scores were not cached: %s", error)
        return rows


def _model_of_run(folder: str, key: str) -> str:
    run = Run.open(folder)
    run.require_finished()
    run.require_weights(f"judge for {key}=")
    task, factor = yaml.safe_load(read_text(run.config_file))["task"]["name"], key.split(".")[1]
    if task != f"detox_{factor}" and factor != "sim":
        raise UserError(f"{key}={folder} is a run of task={task}. Name one of task=detox_{factor}.")
    return str(run.model)


def _load(source: str, revision: str | None, *, has_head: bool) -> Any:
    if has_head:
        return pretrained.load_whole_model(transformers.AutoModelForSequenceClassification, source, revision)
    model, report = pretrained.load_model(transformers.AutoModel, source, revision, output_loading_info=True)
    if report["missing_keys"] or getattr(model, "pooler", None) is None:
        raise NoModel(f"{source} has no trained pooler, whose output SIM compares.")
    return model


def _column(config: Any, label: int | str, setting: str) -> int:
    labels = {name.lower(): number for number, name in config.id2label.items()}
    if isinstance(label, str) and (label in labels or len(labels) == 1):
        return int(labels.get(label, 0))
    if isinstance(label, int) and len(labels) == 2:
        if labels.get("toxic") == label:
            raise UserError(f"{setting} calls label {label} toxic, but this score needs the opposite there.")
        return label
    wanted = f"the label {label!r}" if isinstance(label, str) else "two labels"
    raise UserError(f"{setting} has the labels {some(labels)}. Name a model that has {wanted}.")


def _fingerprint(folder: Path) -> str:
    """A local folder has no commit, so a hash of its weights and vocabulary identifies it."""
    kinds = (".safetensors", ".bin", ".json", ".model", ".txt")
    return digest([file_digest(path) for path in sorted(folder.iterdir()) if path.suffix in kinds])
