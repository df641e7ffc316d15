"""Running an encoder over texts, to get one row of output for each."""

from collections.abc import Sequence
from typing import Any

import torch
from tqdm.auto import tqdm

from baselines.detox.scorers.texts import MAX_TOKENS
from baselines.engine import feeding
from baselines.engine.batching import by_length

TextOrPair = str | tuple[str, str]


def encode(model: Any, tokenizer: Any, texts: Sequence[TextOrPair]) -> list[dict[str, list[int]]]:
    limit = min(MAX_TOKENS, feeding.max_length(model, tokenizer))
    columns = tokenizer(list(texts), truncation=True, max_length=limit)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def run_by_length(
    model: Any, tokenizer: Any, texts: Sequence[TextOrPair], output: str, batch_size: int
) -> torch.Tensor:
    """Give the model's named output, as (texts, width). Each distinct text is read once."""
    distinct = list(dict.fromkeys(texts))
    items = encode(model, tokenizer, distinct)
    rows: dict[TextOrPair, torch.Tensor] = {}
    batches = by_length([len(item["input_ids"]) for item in items], batch_size)
    for batch in tqdm(batches, "score", leave=False, delay=5):
        inputs = tokenizer.pad([items[n] for n in batch], return_tensors="pt").to(model.device)
        with torch.no_grad():
            rows.update(zip((distinct[n] for n in batch), model(**inputs)[output].float().cpu(), strict=True))
    return torch.stack([rows[text] for text in texts])
