"""Mending what transformers gets wrong when it reads a sentencepiece vocabulary.

T5's tokenizer class takes every vocabulary for Unigram, with 2 as the unknown id. But it may be BPE, and in
ruT5 the id 2 ends a sequence.
"""

import json
from pathlib import Path
from typing import Any

import transformers
from sentencepiece import sentencepiece_model_pb2
from tokenizers import decoders, models

NO_SUCH_CHARACTER = "\U0010ffff"


def mended(tokenizer: Any) -> Any:
    """Give a tokenizer that agrees with sentencepiece, and still does once it is saved and loaded."""
    backend = tokenizer.backend_tokenizer
    if not isinstance(backend.model, models.Unigram):
        return tokenizer
    if proto := _bpe_source(tokenizer):
        spells_bytes = proto.trainer_spec.byte_fallback
        ids = backend.get_vocab(with_added_tokens=False)
        backend.model = models.BPE(
            ids,
            _merges(proto),
            unk_token=tokenizer.unk_token,
            fuse_unk=True,
            byte_fallback=spells_bytes,
        )
        if spells_bytes:
            backend.decoder = decoders.Sequence([decoders.ByteFallback(), backend.decoder])
    elif _has_wrong_unknown_id(tokenizer):
        pieces = json.loads(backend.to_str())["model"]["vocab"]
        backend.model = models.Unigram(list(map(tuple, pieces)), tokenizer.unk_token_id)
    else:
        return tokenizer
    # The plain class reads its saved rules back as they are. The model's own class would rebuild them.
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        name_or_path=tokenizer.name_or_path,
        model_max_length=tokenizer.model_max_length,
        model_input_names=tokenizer.model_input_names,
        extra_special_tokens=tokenizer.extra_special_tokens,
        **tokenizer.special_tokens_map,
    )


def _bpe_source(tokenizer: Any) -> Any:
    """Give the sentencepiece model, if it is BPE. A tokenizer.json overrules it: training used that one."""
    file = Path(getattr(tokenizer, "vocab_file", None) or "")
    if file.suffix != ".model" or file.with_name("tokenizer.json").exists():
        return None
    proto = sentencepiece_model_pb2.ModelProto.FromString(file.read_bytes())  # type: ignore[attr-defined]
    return proto if proto.trainer_spec.model_type == proto.trainer_spec.BPE else None


def _has_wrong_unknown_id(tokenizer: Any) -> bool:
    if tokenizer.unk_token_id is None:
        return False
    first, *others = tokenizer.backend_tokenizer.model.tokenize(NO_SUCH_CHARACTER)
    return not others and first.id != tokenizer.unk_token_id  # with others, it was spelled in bytes


def _merges(proto: Any) -> list[tuple[str, str]]:
    """sentencepiece joins whichever two neighbours make the piece with the highest score."""
    scores = {entry.piece: entry.score for entry in proto.pieces if entry.type == entry.NORMAL}
    cuts = (
        (piece[:cut], piece[cut:])
        for piece in sorted(scores, key=lambda piece: -scores[piece])
        for cut in range(1, len(piece))
    )
    return [(left, right) for left, right in cuts if left in scores and right in scores]
