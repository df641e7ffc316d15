"""Making a model's inputs with its tokenizer."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from baselines.core.errors import UserError
from baselines.engine.neural import IGNORED
from baselines.engine.runtime import send
from baselines.engine.tagger.words import Framing

MAX_UNKNOWN_SHARE = 0.5
# The architectures that take an attention mask ready made. Others build on the plain one, as for a window.
TAKE_READY_MASKS = ("bert", "roberta", "xlm-roberta", "camembert", "distilbert", "electra", "t5", "mt5")


def max_length(model: Any, tokenizer: Any) -> int:
    return int(
        min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", float("inf")))
    )


def special_ids(tokenizer: Any) -> tuple[list[int], list[int]]:
    """Find what the tokenizer puts before and after a text, such as [CLS] and [SEP]."""
    probe = tokenizer("a", return_special_tokens_mask=True)
    added = probe.special_tokens_mask
    return probe.input_ids[: added.index(0)], probe.input_ids[len(added) - added[::-1].index(0) :]


def framing(model: Any, tokenizer: Any) -> Framing:
    return Framing(*special_ids(tokenizer), tokenizer.unk_token_id or 0, max_length(model, tokenizer))


def subword_ids(tokenizer: Any, texts: list[str]) -> list[list[int]]:
    """Add no special tokens, and read one that a text spells out as plain text."""
    return list(
        tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False).input_ids
    )


def padded(
    sequences: Sequence[list[int]], tokenizer: Any, device: torch.device, widths: Sequence[int] = ()
) -> dict[str, torch.Tensor]:
    """Give a model's inputs for a batch, each (sequences, width). The width is rounded up to `widths`."""
    longest = max(map(len, sequences))
    width = min((width for width in widths if width >= longest), default=longest)
    pads = [[tokenizer.pad_token_id or 0] * (width - len(ids)) for ids in sequences]
    ids = torch.tensor([ids + pad for ids, pad in zip(sequences, pads, strict=True)])
    mask = torch.arange(width) < torch.tensor([[len(ids)] for ids in sequences])
    return {"input_ids": send(ids, device), "attention_mask": send(mask.long(), device)}


def inputs_for(
    model: Any,
    sequences: Sequence[list[int]],
    tokenizer: Any,
    device: torch.device,
    widths: Sequence[int] = (),
) -> dict[str, Any]:
    """Pad a batch for one forward pass.

    Given a plain mask, transformers asks the GPU whether anything is padded, and so waits for all its work.
    """
    inputs = padded(sequences, tokenizer, device, widths)
    needs_plain = getattr(model.config, "is_decoder", False) or hasattr(model, "is_changed")
    if needs_plain or model.config.model_type not in TAKE_READY_MASKS:
        return inputs
    mask = None  # attention is quicker without one
    if min(map(len, sequences)) < inputs["input_ids"].shape[1]:
        mask = torch.where(inputs["attention_mask"][:, None, None] == 0, -torch.inf, 0.0)
    return inputs | {"attention_mask": mask}


def by_sequence(logits: torch.Tensor, targets: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """Cut the (words, labels) logits of a whole batch as its targets are cut, and pad both for a loss."""
    padding = 0 if targets[0].is_floating_point() else IGNORED
    parts = list(logits.split(list(map(len, targets))))
    return pad_sequence(parts, True), send(pad_sequence(targets, True, padding), logits.device)


def cache_keyword(model: Any) -> str:
    """transformers has renamed it."""
    return "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"


def states_before(layer: torch.nn.Module, model: torch.nn.Module, inputs: dict[str, Any]) -> torch.Tensor:
    """Run a model up to its output layer. Running that layer at every position would double the work."""
    taken = []

    def take(_: torch.nn.Module, arguments: tuple[torch.Tensor]) -> torch.Tensor:
        taken.append(arguments[0])
        return arguments[0][:, :0]

    with layer.register_forward_pre_hook(take):
        model(**inputs)
    return taken[0]


def require_known_words(tokenizer: Any, words: Sequence[str]) -> None:
    if not words:
        raise UserError("The first training texts are all blank. Check that the right column holds the text.")
    encoded = tokenizer(list(words), add_special_tokens=False, verbose=False).input_ids
    share = sum(set(ids) <= {tokenizer.unk_token_id} for ids in encoded) / len(words)
    if share > MAX_UNKNOWN_SHARE:
        raise UserError(
            f"The tokenizer of {tokenizer.name_or_path} does not know {share:.0%} of the training words. "
            "Choose a model that knows the language."
        )
