"""A network that a subclass has changed, and the weights that it has added."""

import logging
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NoReturn

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from baselines.core.errors import UserError, some
from baselines.core.stored import reporting_damage

log = logging.getLogger(__name__)


class ChangedNetwork:
    """The subclass changes a copy of our modules that shares their weights.

    So our network learns too, and is still saved, loaded and given new labels in its usual form.
    """

    def __init__(
        self, ours: nn.Module, change: Callable[[nn.Module], Any], owner: str, *, is_trained: bool
    ) -> None:
        self._owner, self._is_untrained = owner, False
        shared = {id(weight): weight for weight in ours.parameters()}
        before = {weight: weight.detach().clone() for weight in shared.values()} if is_trained else {}
        for part in ours.modules():
            vars(part)["is_changed"] = True  # so it gets the usual attention mask, which new parts may read
        self.module = change(deepcopy(ours, dict(shared)))
        if not isinstance(self.module, nn.Module):
            raise UserError(f"{owner}.network gives {self.module!r:.80}. It must return a torch module.")
        for weight, value in before.items():  # it may have initialised some of them again
            weight.data = value
        self.module.train(ours.training)
        weights = self.module.state_dict(keep_vars=True)
        self._added = [name for name, weight in weights.items() if id(weight) not in shared]
        for name in self._added:
            weights[name].is_added = True  # LoRA trains these in full

    def learned(self) -> dict[str, Tensor] | None:
        return None if self._is_untrained else self._weights()

    def take(self, learned: Mapping[str, Tensor]) -> None:
        own = self._weights()
        fitting = {name: learned[name] for name in own.keys() - _unlike(own, learned)}
        self.module.load_state_dict(fitting, strict=False)
        if fresh := sorted(own.keys() - fitting.keys()):
            log.info("These weights have a new shape, and start afresh: %s.", some(fresh))

    def save(self, file: Path) -> None:
        # Copies, since safetensors refuses weights that are tied.
        save_file({name: w.to("cpu", copy=True).contiguous() for name, w in self._weights().items()}, file)

    def load(self, file: Path | None) -> None:
        """With no file, the model was trained without the change. It can then only be fine-tuned."""
        if file is None:
            self._is_untrained = True
            for part in self.module.modules():
                part.register_forward_pre_hook(self._refuse_to_predict)
            return
        with reporting_damage(file, SafetensorError):
            stored = load_file(file)
        if unlike := _unlike(self._weights(), stored):
            raise UserError(
                f"{self._owner}.network does not fit {file}: they differ in {some(sorted(unlike))}. "
                "Restore the code and the settings that the run was trained with, or train anew."
            )
        self.take(stored)

    def _weights(self) -> dict[str, Tensor]:
        weights = self.module.state_dict()
        return {name: weights[name] for name in self._added}

    def _refuse_to_predict(self, *_: object) -> NoReturn:
        raise UserError(
            f"{self._owner} changes the network, and this model was trained without that change. "
            "Fine-tune it first: `train` can start from it."
        )


def _unlike(first: Mapping[str, Tensor], second: Mapping[str, Tensor]) -> set[str]:
    """Name the weights that only one has, or that differ in shape."""
    ours, theirs = ({(name, weight.shape) for name, weight in own.items()} for own in (first, second))
    return {name for name, _ in ours ^ theirs}
