"""The span tagger's network."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

FEATURES = 256  # of a span
START_LOGIT = -8.0  # about one span in 3,000 has a given type, and starting there spares the first steps


class SpanHead(nn.Module):
    """A span's features are a sum of its start, its end, the mean of its words, and its width."""

    def __init__(self, size: int, max_words: int, types: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.word = nn.Linear(size, 3 * FEATURES)
        self.before = nn.Linear(size, FEATURES, bias=False)
        self.after = nn.Linear(size, FEATURES, bias=False)
        self.widths = nn.Parameter(torch.zeros(max_words, FEATURES))
        self.output = nn.Linear(FEATURES, types)
        nn.init.constant_(self.output.bias, START_LOGIT)

    def forward(self, states: Tensor) -> Tensor:
        """From each word's four states, (4, words, size), give the logits (first word, width - 1, type)."""
        before, first, last, after = self.dropout(states).unbind()
        start, end, inside = self.word((first + last) / 2).float().chunk(3, -1)
        start, end = start + self.before(before), end + self.after(after)

        count, steps = start.shape[0], torch.arange(len(self.widths), device=start.device)
        lasts = (torch.arange(count, device=start.device)[:, None] + steps).clamp(max=count - 1)
        ends, insides = (
            part.index_select(0, lasts.flatten()).view(count, -1, FEATURES) for part in (end, inside)
        )
        features = start[:, None] + ends + insides.cumsum(1) / (steps[:, None] + 1) + self.widths
        logits: Tensor = self.output(functional.gelu(features))
        return logits.float()


class SpanNetwork(nn.Module):
    def __init__(self, encoder: Any, head: SpanHead) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def get_input_embeddings(self) -> Any:
        return self.encoder.get_input_embeddings()

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None, places: Tensor) -> Tensor:
        """`places` is (words, 4), as `places_of` gives it. The words of all windows are in one row."""
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0].flatten(0, 1)
        logits: Tensor = self.head(states.index_select(0, places.T.flatten()).view(4, -1, states.shape[-1]))
        return logits
