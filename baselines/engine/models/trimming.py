"""Cutting an encoder's vocabulary. Nothing is retrained: the rows that stay are the rows that were."""

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import regex
import torch
import transformers

from baselines.core.errors import UserError
from baselines.engine.models import pretrained

WORD_MARKS = regex.compile("^(##|▁)")
TEXTS_PER_CALL = 1000
ID_KEYS = ("pad", "bos", "eos", "cls", "sep", "mask", "unk")


def choose_ids(tokenizer: Any, scripts: Sequence[str], texts: Iterable[str]) -> list[int]:
    """Keep the tokens written in `scripts` and those of `texts`, with the means to spell ASCII and signs."""
    kept = {*tokenizer.get_added_vocab().values(), *tokenizer.all_special_ids}
    kept |= set(range(tokenizer.pad_token_id or 0))  # RoBERTa counts positions from the padding's id
    texts, letters = iter(texts), set[str]()
    while batch := list(islice(texts, TEXTS_PER_CALL)):
        letters.update(*batch)
        kept.update(*tokenizer(batch, add_special_tokens=False, verbose=False).input_ids)
    signs = r"\p{Script=Common}\p{Script=Inherited}"
    single = regex.compile(rf"[\p{{ASCII}}{signs}]?")
    written = regex.compile(f"[{signs}{''.join(map(_script, scripts))}]+")
    for token, id in tokenizer.get_vocab().items():
        piece = WORD_MARKS.sub("", token)
        if piece in letters or single.fullmatch(piece) or (scripts and written.fullmatch(piece)):
            kept.add(id)
    return sorted(kept)


def _script(name: str) -> str:
    try:
        return str(regex.compile(rf"\p{{Script={regex.escape(str(name))}}}").pattern)
    except regex.error:
        raise UserError(f"Unknown script {name!r}. Use Unicode's names, such as Cyrillic or Han.") from None


def trim(
    name: str, revision: str | None, scripts: Sequence[str], texts: Iterable[str], folder: Path
) -> dict[str, tuple[int, int]]:
    """Write the trimmed model, and give its numbers of tokens and parameters before and after."""
    tokenizer = pretrained.load_tokenizer(name, revision)
    if (kind := type(tokenizer.backend_tokenizer.model).__name__) not in ("WordPiece", "Unigram"):
        raise UserError(f"{name} has a {kind} tokenizer. Only WordPiece and Unigram ones can be trimmed.")
    kept = choose_ids(tokenizer, scripts, texts)
    new_ids = {old: new for new, old in enumerate(kept)}
    # A sentence-transformers model has more modules than its encoder, and saves them itself.
    has_modules = pretrained.has_file(name, revision, "modules.json")
    whole = pretrained.load_sentence_encoder(name, revision) if has_modules else None
    model = whole.transformers_model if whole else _load_with_head(name, revision)
    parameters = model.num_parameters()
    _trim_weights(model, new_ids)
    with pretrained.quiet():
        if whole:
            whole.save(str(folder), create_model_card=False)
        else:
            model.save_pretrained(folder)
    _save_trimmed_tokenizer(tokenizer, new_ids, folder)
    return {"tokens": (len(tokenizer), len(kept)), "parameters": (parameters, model.num_parameters())}


def _load_with_head(name: str, revision: str | None) -> Any:
    """Keep the head that the model was saved with, and the pooler that some heads would drop."""
    bare, report = pretrained.load_model(transformers.AutoModel, name, revision, output_loading_info=True)
    if bare.config.is_encoder_decoder:
        raise UserError(f"{name} has a decoder. Only encoders can be trimmed.")
    saved_as = getattr(transformers, (bare.config.architectures or ["AutoModel"])[0], transformers.AutoModel)
    model = pretrained.load_whole_model(saved_as, name, revision)
    if hasattr(bare, "pooler"):
        is_random = any(key.startswith("pooler.") for key in report["missing_keys"])
        model.base_model.pooler = None if is_random else bare.pooler
    return model


def _trim_weights(model: Any, new_ids: dict[int, int]) -> None:
    """Move the kept rows to the top, since transformers can cut only the bottom off."""
    tables = [model.get_input_embeddings(), model.get_output_embeddings()]
    with torch.no_grad():
        for weight in {weight for table in tables if table is not None for weight in table.parameters()}:
            weight[: len(new_ids)] = weight[list(new_ids)]
    model.resize_token_embeddings(len(new_ids))
    for key in (f"{role}_token_id" for role in ID_KEYS):
        if getattr(model.config, key, None) is not None:
            setattr(model.config, key, new_ids.get(getattr(model.config, key)))


def _save_trimmed_tokenizer(tokenizer: Any, new_ids: dict[int, int], folder: Path) -> None:
    tokenizer.save_pretrained(folder)
    _remove(folder, set(tokenizer.vocab_files_names.values()) - {"tokenizer.json"})  # they hold the old ids
    path = folder / "tokenizer.json"
    state = json.loads(path.read_text(encoding="utf-8"))
    model = state["model"]
    if isinstance(model["vocab"], dict):
        model["vocab"] = {token: new_ids[id] for token, id in model["vocab"].items() if id in new_ids}
    else:
        model["vocab"] = [entry for id, entry in enumerate(model["vocab"]) if id in new_ids]
        model["unk_id"] = new_ids[model["unk_id"]]
    for token in state["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    processor = state["post_processor"] or {}
    for token in processor.get("special_tokens", {}).values():
        token["ids"] = [new_ids[id] for id in token["ids"]]
    for role in processor.keys() & {"cls", "sep"}:
        processor[role][1] = new_ids[processor[role][1]]
    path.write_text(json.dumps(state, ensure_ascii=False), encoding="utf-8")


def _remove(folder: Path, names: Collection[str]) -> None:
    for name in names:
        (folder / name).unlink(missing_ok=True)
