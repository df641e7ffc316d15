"""A causal model's weights: a base that a run names and does not copy, and LoRA adapters on it."""

import hashlib
import os
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from transformers import AutoModelForCausalLM

from baselines.core.errors import UserError
from baselines.core.stored import reporting_damage
from baselines.engine.language.base import ADAPTERS, FILE, Base
from baselines.engine.models import pretrained
from baselines.engine.models.lora import own_random_numbers

SAMPLED = 1024  # values of each weight
ADVICE = (
    "Name another language model with baseline.model=, or a server with baseline.url=. "
    "HuggingFaceTB/SmolLM2-135M-Instruct is small enough to try the commands with, but knows little Russian."
)


class Weights:
    """The weights load at their first use, so that printing the requests needs only the tokenizer."""

    def __init__(self, name: str | Path, revision: str | None) -> None:
        self.is_folder = os.path.isdir(name)
        self.name = os.path.abspath(name) if self.is_folder else str(name)
        with pretrained.advising(ADVICE):
            self.tokenizer = pretrained.load_tokenizer(name, revision)
        self.commit = pretrained.resolved_revision(self.name, revision)
        self.is_saved_whole = False
        self._fingerprint: str | None = None
        self._saved_adapters: Path | None = None
        self._adapted: Any = None  # peft's wrapper. The adapters themselves are in `model`.

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (base := Base.of(folder)):
            weights = cls(folder, None)
            weights.is_saved_whole = True
            return weights
        if base.is_folder and not os.path.isdir(base.name):
            raise UserError(f"The adapters in {folder} need their base at {base.name}. Put it back there.")
        weights = cls(base.name, base.commit)
        weights._fingerprint = base.fingerprint
        weights._saved_adapters = folder if (folder / ADAPTERS).exists() else None
        weights.model  # noqa: B018 - now, since training may replace that folder
        return weights

    @cached_property
    def model(self) -> Any:
        """In the checkpoint's own type, since fp32 would double the memory of weights that stay frozen."""
        with pretrained.advising(ADVICE):
            model = pretrained.load_whole_model(AutoModelForCausalLM, self.name, self.commit, dtype="auto")
        known, self._fingerprint = self._fingerprint, fingerprint(model) if self.is_folder else None
        if known not in (None, self._fingerprint):
            raise UserError(f"{self.name} is no longer the model that this run was trained on. Restore it.")
        if folder := self._saved_adapters:
            from peft import PeftModel  # slow to import

            with reporting_damage(folder / ADAPTERS, SafetensorError, RuntimeError):
                self._adapted = PeftModel.from_pretrained(
                    model, folder, is_trainable=True, torch_device="cpu"
                )
        return model

    def train_adapters(self, rank: int, alpha: float) -> None:
        """Go on with the adapters that were loaded, if there are any."""
        import peft

        model, self.is_saved_whole = self.model, False
        if self._adapted is None:
            config = peft.LoraConfig(
                r=rank, lora_alpha=alpha, target_modules="all-linear", task_type="CAUSAL_LM"
            )
            with own_random_numbers():
                self._adapted = peft.get_peft_model(model, config, revision=self.commit)
        own = self._adapted.active_peft_config
        if (own.r, own.lora_alpha) != (rank, alpha):
            raise UserError(
                f"The run's adapters need trainer.lora_rank={own.r} trainer.lora_alpha={own.lora_alpha}. "
                "To train others, start from its export with format=merged."
            )

    def merge(self) -> None:
        """Add the adapters into the base. In bf16 the sum would round most of them away."""
        model, self.is_saved_whole = self.model.float(), True
        if self._adapted is not None:
            self._adapted.merge_and_unload()
            self._adapted = None
        model.requires_grad_(True)

    def save(self, folder: Path) -> None:
        model = self.model  # loading it takes its fingerprint
        if self.is_saved_whole:
            pretrained.save_pretrained(folder, model, self.tokenizer)
            return
        Base(self.name, self.commit, self._fingerprint).save(folder)
        if self._adapted is not None:
            self._adapted.save_pretrained(folder, save_embedding_layers=False)
            (folder / "README.md").unlink()  # an empty form


def fingerprint(model: Any) -> str:
    """Hash values from all over each weight. Hashing them all would take longer than loading them."""
    found = hashlib.sha256()
    for weight in model.parameters():
        values = weight.detach().flatten()
        found.update(values[:: len(values) // SAMPLED + 1].to("cpu", torch.float32).contiguous().numpy())
    return found.hexdigest()[:32]


def merge_in(folder: Path) -> None:
    """Replace a saved base's name, and its adapters, with a plain model."""
    weights = Weights.load(folder)
    weights.merge()
    for file in (folder / FILE, *folder.glob("adapter_*")):
        file.unlink()
    weights.save(folder)
