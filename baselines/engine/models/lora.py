"""LoRA through peft: small adapters learn in place of a transformer's own weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from baselines.core.errors import UserError
from baselines.engine.models.layers import layers_of, transformer_in

ADAPTER = "default"


class Adapters:
    """Puts an adapter on each linear map of the layers that are not frozen. Only those and the head learn."""

    def __init__(self, module: nn.Module, rank: int, alpha: float) -> None:
        import peft  # slow to import

        model = transformer_in(module, "trainer.lora_rank")
        in_layers = {part for layer in layers_of(model) for part in layer.modules()}
        targets = [
            name
            for name, part in module.named_modules()
            if part in in_layers and isinstance(part, nn.Linear | Conv1D) and part.weight.requires_grad
        ]
        if not targets:
            raise UserError("trainer.lora_rank finds no layer to adapt, since all are frozen. Freeze fewer.")
        body = _pretrained_weights(model)
        head = [weight for weight in module.parameters() if weight.requires_grad and weight not in body]
        with own_random_numbers():
            config = peft.LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets)
            peft.inject_adapter_in_model(config, module, ADAPTER)
        for weight in head:  # peft has frozen all but the adapters
            weight.requires_grad_(True)
        self._module = module
        self._adapted: dict[str, Any] = {name: module.get_submodule(name) for name in targets}

    @property
    def base_weights(self) -> dict[str, Tensor]:
        """The weights that the adapters add to."""
        return {f"{name}.weight": layer.get_base_layer().weight for name, layer in self._adapted.items()}

    @contextmanager
    def merged(self) -> Iterator[None]:
        """Make the module a plain model for a while, with the adapters added into its weights."""
        # Subtracting the adapters afterwards would round, and a resumed run would then differ.
        before = {name: weight.to("cpu", copy=True) for name, weight in self.base_weights.items()}
        try:
            for name, layer in self._adapted.items():
                with torch.no_grad():
                    layer.get_base_layer().weight.add_(layer.get_delta_weight(ADAPTER))
                self._module.set_submodule(name, layer.get_base_layer())
            yield
        finally:
            for name, layer in self._adapted.items():
                self._module.set_submodule(name, layer)
            for name, weight in self.base_weights.items():
                weight.copy_(before[name])


@contextmanager
def own_random_numbers() -> Iterator[None]:
    """A run that was killed before its first checkpoint has drawn less from the generator by now."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(torch.initial_seed())
        yield


def _pretrained_weights(model: Any) -> set[Tensor]:
    """A pooler counts as a part of the head: many checkpoints lack one, and it then starts at random."""
    pooler, output = getattr(model.base_model, "pooler", None), model.get_output_embeddings()
    weights = {*model.base_model.parameters(), *(output.parameters() if output else ())}
    added = {weight for weight in weights if hasattr(weight, "is_added")}  # by a baseline's subclass
    return weights - set(pooler.parameters() if pooler else ()) - added
