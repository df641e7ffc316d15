"""Loading pretrained models and tokenizers from the Hub or a folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from baselines.core.errors import UserError

MAX_UNKNOWN_SHARE = 0.5


def load_model(auto_class: Any, name: str | Path, revision: str | None = None, **options: Any) -> Any:
    """Load in fp32 whatever the checkpoint holds: autocast sets the precision of the arithmetic."""
    with _loading(name):
        return auto_class.from_pretrained(name, revision=revision, dtype=torch.float32, **options)


def load_tokenizer(name: str | Path, revision: str | None = None) -> Any:
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
    if not tokenizer.is_fast:
        raise UserError(f"{name} has no fast tokenizer. Choose a model that has one with baseline.model=.")
    return tokenizer


def save_pretrained(folder: Path, model: Any, tokenizer: Any) -> None:
    with _quiet():
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)


def resolved_revision(name: str, revision: str | None) -> str | None:
    """Give the commit that a loaded Hub model came from. A folder has none."""
    if Path(name).is_dir():
        return None
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else revision


def require_known_words(tokenizer: Any, words: Sequence[str]) -> None:
    """A folder without tokenizer files loads with no complaint, and makes every word unknown."""
    encoded = tokenizer(list(words), add_special_tokens=False, verbose=False).input_ids
    share = sum(set(ids) <= {tokenizer.unk_token_id} for ids in encoded) / len(words)
    if share > MAX_UNKNOWN_SHARE:
        raise UserError(
            f"The tokenizer of {tokenizer.name_or_path} does not know {share:.0%} of the training words. "
            "Check that the model has its tokenizer files and knows the language."
        )


@contextmanager
def _loading(name: str | Path) -> Iterator[None]:
    try:
        with _quiet():
            yield
    except Exception as error:  # the Hub client, tokenizers and safetensors each have types of their own
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            f"Could not load the model {name}: {reason}\nbaseline.model takes a folder written by "
            "`save_pretrained`, or a Hub id that this machine can reach, such as "
            "sentence-transformers/LaBSE or FacebookAI/xlm-roberta-base."
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the report that a new head is untrained, and the bars for reading and writing weights."""
    logging = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **{**options, "disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
