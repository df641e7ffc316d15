"""What is done to a transformer layer by layer: compiling, checkpointing and learning-rate decay."""

from collections.abc import Callable
from typing import Any

from torch import nn
from transformers import PreTrainedModel

from baselines.core.errors import UserError


def layers_of(module: nn.Module) -> list[nn.Module]:
    """List a model's layers from the bottom up. An encoder's come before a decoder's."""
    if isinstance(module, nn.ModuleList):
        return list(module)
    return [layer for child in module.children() for layer in layers_of(child)]


def transformer_in(module: nn.Module, setting: str) -> Any:
    """Find the model of transformers that a module is, or holds."""
    for part in module.modules():
        if isinstance(part, PreTrainedModel):
            return part
    raise UserError(f"{setting} needs a model of transformers, and this baseline has none. Leave it out.")


def compile_layers(module: nn.Module) -> None:
    """A model's layers share their code, so this takes a fraction of the time that the whole would."""
    for layer in layers_of(module):
        layer.compile(dynamic=True)


def checkpoint_layers(module: nn.Module, context_fn: Callable[[], tuple[Any, Any]] | None) -> None:
    """Compute each layer's activations again in the backward pass. `context_fn` is torch's argument."""
    model = transformer_in(module, "trainer.gradient_checkpointing")
    if not model.supports_gradient_checkpointing:
        raise UserError(
            f"{type(model).__name__} does not support trainer.gradient_checkpointing. "
            "Lower trainer.micro_batch_size instead."
        )
    # transformers has renamed the method, and warns of the older name.
    enable = getattr(model, "activation_checkpointing_enable", model.gradient_checkpointing_enable)
    enable({"use_reentrant": False} | ({"context_fn": context_fn} if context_fn else {}))
    model.disable_input_require_grads()  # or the backward pass would run through frozen layers too
    if not (model.config.is_encoder_decoder or getattr(model.config, "is_decoder", False)):
        model.config.use_cache = False  # an encoder has no cache, but transformers would warn of it
    # The backward pass starts at the last layer, so dropping its activations would not lower the peak.
    last: Any = layers_of(model)[-1]
    last.gradient_checkpointing = False


def depths(module: nn.Module) -> dict[str, int]:
    """Count down from the top for each weight: 0 for the head, 1 for the last layer, and so on.

    A tied output layer counts as the embeddings.
    """
    body = next((part.base_model for part in module.modules() if isinstance(part, PreTrainedModel)), module)
    layers = layers_of(body)
    numbers = {weight: number for number, layer in enumerate(layers) for weight in layer.parameters()}
    tables = {part.weight for part in body.modules() if isinstance(part, nn.Embedding)}
    found, passed = {}, 0
    for weight in body.parameters():
        if weight in numbers:
            found[weight], passed = len(layers) - numbers[weight], numbers[weight] + 1
        elif weight in tables or passed < len(layers):  # the embeddings lie one below the first layer
            found[weight] = len(layers) + 1 - (0 if weight in tables else passed)
    return {name: found.get(weight, 0) for name, weight in module.named_parameters()}
