"""Loading pretrained models and tokenizers from the Hub or a folder, and saving them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from baselines.core.errors import UserError, some
from baselines.core.reading import read_text
from baselines.core.writing import write_json


class NoModel(UserError):
    """A model could not be loaded. `reason` comes without the advice, which is for a baseline's model."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"{reason}\nA model is a folder written by `save_pretrained`, or a Hub id that this machine can "
            "reach. Name another with baseline.model=, such as sentence-transformers/LaBSE or "
            "FacebookAI/xlm-roberta-base."
        )
        self.reason = reason


@contextmanager
def advising(advice: str) -> Iterator[None]:
    """Say what else to try, in these words, if a model cannot be loaded."""
    try:
        yield
    except NoModel as error:
        raise UserError(f"{error.reason}\n{advice}") from error


def load_model(auto_class: Any, name: str | Path, revision: str | None = None, **options: Any) -> Any:
    """Load in fp32 whatever the checkpoint holds: autocast sets the precision of the arithmetic."""
    with _loading(name, revision):
        return auto_class.from_pretrained(name, revision=revision, **{"dtype": torch.float32, **options})


def load_whole_model(auto_class: Any, name: str | Path, revision: str | None = None, **options: Any) -> Any:
    """Load a model that will not be trained, so that a random layer would stay random."""
    model, report = load_model(auto_class, name, revision, output_loading_info=True, **options)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise NoModel(f"{name} lacks weights that a {type(model).__name__} needs: {some(missing, 2)}.")
    return model


def load_tokenizer(name: str | Path, revision: str | None = None) -> Any:
    with _loading(name, revision):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
    if not tokenizer.is_fast:
        raise UserError(f"{name} has no fast tokenizer. Choose a model that has one with baseline.model=.")
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:  # transformers builds this from no files
        raise UserError(f"{name} has no tokenizer files. Save or copy them beside the model.")
    return tokenizer


def load_sentence_encoder(name: str | Path, revision: str | None = None) -> Any:
    from sentence_transformers import SentenceTransformer  # slower to import than torch

    with _loading(name, revision):
        return SentenceTransformer(
            str(name), revision=revision, device="cpu", model_kwargs={"dtype": torch.float32}
        )


def has_file(name: str, revision: str | None, file: str) -> bool:
    with _loading(name, revision):
        find = transformers.utils.hub.cached_file
        return find(name, file, revision=revision, _raise_exceptions_for_missing_entries=False) is not None


def layer_stack(encoder: Any) -> torch.nn.ModuleList:
    """Find an encoder's layers. ALBERT has none to find: its layers share their weights."""
    depth = encoder.config.num_hidden_layers
    stacks = (m for m in encoder.modules() if isinstance(m, torch.nn.ModuleList) and len(m) == depth)
    return next(stacks, torch.nn.ModuleList())


def keep_layers(encoder: Any, count: int | None) -> None:
    """Cut an encoder down to at most its lowest `count` layers."""
    if count is not None and count < encoder.config.num_hidden_layers:
        del layer_stack(encoder)[count:]
        encoder.config.num_hidden_layers = count


def save_pretrained(folder: Path, model: Any, tokenizer: Any) -> None:
    with quiet():
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)


def mend_unknown_id(folder: Path, tokenizer: Any) -> None:
    """T5's tokenizer class takes 2 for the unknown id, and in ruT5 that is the end of a sequence.

    Saved as a plain tokenizer with the right id, it works for whoever loads the folder.
    """
    rules, settings = (json.loads(read_text(folder / f"tokenizer{part}.json")) for part in ("", "_config"))
    if rules["model"].get("unk_id") not in (None, tokenizer.unk_token_id):
        rules["model"]["unk_id"] = tokenizer.unk_token_id
        write_json(folder / "tokenizer.json", rules)
        write_json(
            folder / "tokenizer_config.json", settings | {"tokenizer_class": "PreTrainedTokenizerFast"}
        )


def resolved_revision(name: str, revision: str | None) -> str | None:
    """Give the commit that a loaded Hub model came from. A folder has none."""
    if Path(name).is_dir():
        return None
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else revision


@contextmanager
def _loading(name: str | Path, revision: str | None) -> Iterator[None]:
    try:
        with quiet():
            yield
    except Exception as error:  # the Hub client, tokenizers and safetensors each have types of their own
        reason = str(error).strip().partition("\n")[0]
        if str(name).startswith(("/", ".")) and not Path(name).is_dir():
            reason = "no such folder."
        which = f"{name} at revision {revision}" if revision else name
        raise NoModel(f"Could not load the model {which}: {reason}") from error


@contextmanager
def quiet() -> Iterator[None]:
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
