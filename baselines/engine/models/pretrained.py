"""Loading pretrained models and tokenizers from the Hub or a folder, and saving them."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download, is_offline_mode, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError

from baselines.core.errors import NoModel, UserError, first_line, some
from baselines.core.reading import read_text
from baselines.core.writing import write_json
from baselines.engine.models import spelling
from baselines.engine.models.sentence_pieces import mended
from baselines.engine.neural import ADDED
from baselines.engine.onnx import GRAPH

# fp32 whatever the checkpoint holds, since autocast sets the precision of the arithmetic. And no kernels
# from the Hub: on CUDA transformers would download code, which needs the network and is not recorded.
LOADING = {"dtype": torch.float32, "use_kernels": False}
TAGGER_HEAD = "TokenClassification"
MIN_SHARD_BYTES = 1 << 25  # a smaller table of embeddings is not worth a file of its own


@contextmanager
def advising(advice: str) -> Iterator[None]:
    """Say what else to try, in these words, if a model cannot be loaded."""
    try:
        yield
    except NoModel as error:
        raise UserError(f"{error.reason}\n{advice}") from error


def load_model(auto_class: Any, name: str | Path, revision: str | None = None, **options: Any) -> Any:
    with _loading(name, revision):
        return auto_class.from_pretrained(name, revision=revision, **LOADING | options)


def load_whole_model(auto_class: Any, name: str | Path, revision: str | None = None, **options: Any) -> Any:
    """Load a model that will not be trained, so that a random layer would stay random."""
    model, report = load_model(auto_class, name, revision, output_loading_info=True, **options)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise NoModel(f"{name} lacks weights that a {type(model).__name__} needs: {some(missing, 2)}.")
    if has_file(str(name), revision, ADDED):
        raise UserError(
            f"{name} has a changed network, which only its own class can run. "
            "Name an unchanged model here or, to predict with this one, name its run with run=."
        )
    return model


def has_head(name: str, revision: str | None, kind: str) -> bool:
    """Tell from its config whether a model was saved with a kind of head, such as TokenClassification."""
    with _loading(name, revision):
        config = transformers.AutoConfig.from_pretrained(name, revision=revision)
    return any(architecture.endswith(f"For{kind}") for architecture in config.architectures or ())


def load_tokenizer(name: str | Path, revision: str | None = None) -> Any:
    with _loading(name, revision):
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
        except TypeError:  # T5's class cannot read the tokenizer.json of a BPE vocabulary
            if not has_file(str(name), revision, "tokenizer.json"):
                raise
            tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(
                name, revision=revision or "main"
            )
    if not tokenizer.is_fast:
        raise NoModel(f"{name} has no fast tokenizer.")
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:  # transformers builds this from no files
        raise UserError(f"{name} has no tokenizer files. Save or copy them beside the model.")
    if tokenizer.init_kwargs.get(spelling.KEY) or _lowers_by_default(tokenizer, str(name), revision):
        spelling.keep_spelling(tokenizer)
    return mended(tokenizer)


def _lowers_by_default(tokenizer: Any, name: str, revision: str | None) -> bool:
    """Nobody chose that for a model with no tokenizer config. But a classifier has learned with it."""
    if not getattr(tokenizer, "do_lower_case", False) or has_file(name, revision, "tokenizer_config.json"):
        return False
    return not any(has_head(name, revision, head) for head in (TAGGER_HEAD, "SequenceClassification"))


def load_tagger_tokenizer(name: str | Path, revision: str | None) -> Any:
    """A new tagger must see case. A model that tags already keeps the tokenizer that it learned with."""
    tokenizer = load_tokenizer(name, revision)
    if not has_head(str(name), revision, TAGGER_HEAD):
        spelling.keep_spelling(tokenizer)
    return tokenizer


def load_sentence_encoder(name: str | Path, revision: str | None = None) -> Any:
    from sentence_transformers import SentenceTransformer  # slower to import than torch

    with _loading(name, revision):
        return SentenceTransformer(str(name), revision=revision, device="cpu", model_kwargs=dict(LOADING))


def has_file(name: str, revision: str | None, file: str) -> bool:
    if Path(name).is_dir():
        return Path(name, file).is_file()
    with _loading(name, revision):
        try:
            return bool(hf_hub_download(name, file, revision=revision))
        except EntryNotFoundError:  # on the Hub or, with no network, in the cache
            return False


def layer_stack(encoder: Any) -> torch.nn.ModuleList:
    """Find an encoder's layers. ALBERT has none to find: its layers share their weights."""
    depth = encoder.config.num_hidden_layers
    stacks = (m for m in encoder.modules() if isinstance(m, torch.nn.ModuleList) and len(m) == depth)
    return next(stacks, torch.nn.ModuleList())


def freeze_below(encoder: Any, count: int) -> None:
    """Train only the layers above the lowest `count`, so that the backward pass stops there."""
    for weight in {*encoder.parameters()} - {*layer_stack(encoder)[count:].parameters()}:
        weight.requires_grad_(False)


def keep_layers(encoder: Any, count: int | None) -> None:
    """Cut an encoder down to at most its lowest `count` layers."""
    if count is not None and count < encoder.config.num_hidden_layers:
        del layer_stack(encoder)[count:]
        encoder.config.num_hidden_layers = count


def save_pretrained(folder: Path, model: Any, tokenizer: Any, **options: Any) -> None:
    with quiet():
        model.save_pretrained(folder, **options)
        tokenizer.save_pretrained(folder)


def save_in_shards(folder: Path, model: Any, tokenizer: Any) -> None:
    """Give the embeddings a file of their own, which runs that froze them can share.

    A shard is named by its checksum, so a tool that copies another run over this one never changes it.
    """
    if (size := model.get_input_embeddings().weight.nbytes) < MIN_SHARD_BYTES:
        save_pretrained(folder, model, tokenizer)
        return
    save_pretrained(folder, model, tokenizer, max_shard_size=size - 1)  # a larger weight is saved alone
    index = json.loads(read_text(index_file := folder / transformers.utils.SAFE_WEIGHTS_INDEX_NAME))
    names = {}
    for number, old in enumerate(sorted(set(index["weight_map"].values())), start=1):
        names[old] = f"model-{number}-{_checksum(folder / old):08x}.safetensors"
        (folder / old).rename(folder / names[old])
    index["weight_map"] = {key: names[old] for key, old in index["weight_map"].items()}
    write_json(index_file, index)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def resolved_revision(name: str, revision: str | None) -> str | None:
    """Give the commit that a loaded Hub model came from. A folder has none."""
    if Path(name).is_dir():
        return None
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else revision


@contextmanager
def _loading(name: str | Path, revision: str | None) -> Iterator[None]:
    # For a model with only .bin weights, transformers would also download a converted copy, and not use it.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    try:
        with quiet():
            yield
    except Exception as error:  # the Hub client, tokenizers and safetensors each have types of their own
        reason = first_line(error)
        if str(name).startswith(("/", ".")) and not Path(name).is_dir():
            reason = "no such folder."
        elif Path(name, GRAPH).is_file() and Path(name, "run.json").is_file():
            reason = "it is an ONNX export, which can only predict. Name it with run=."
        elif Path(name, "run.json").is_file() and not Path(name, "config.json").exists():
            reason = "it is a run folder. Name it with run= to predict, or with init_from= to train."
        elif is_offline_mode() and isinstance(error.__cause__, EntryNotFoundError):
            reason += " HF_HUB_OFFLINE is set. First run `baselines fetch` where there is a network."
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
