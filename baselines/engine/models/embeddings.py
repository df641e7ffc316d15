"""Training only the rows of an embedding table that the data uses: of LaBSE's, a few in a hundred."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn


class UsedRows:
    """`weight` learns in the table's place. The other rows have no gradient, optimiser state or decay."""

    def __init__(self, table: nn.Embedding, ids: Iterable[int]) -> None:
        self._table, device = table.requires_grad_(False), table.weight.device
        used = sorted({*ids, table.padding_idx or 0})
        self._ids = torch.tensor(used, device=device)
        self._slots = torch.zeros(table.num_embeddings, dtype=torch.long, device=device)
        self._slots[self._ids] = torch.arange(len(used), device=device)
        self._padding_slot = None if table.padding_idx is None else used.index(table.padding_idx)
        self.weight = nn.Parameter(table.weight[self._ids])
        table.register_forward_hook(self._look_up)

    def write_back(self) -> None:
        self._table.weight.index_copy_(0, self._ids, self.weight.detach())

    def _look_up(self, table: nn.Module, arguments: tuple[Tensor], rows: Tensor) -> Tensor:
        if not table.training:  # prediction meets other ids too
            return rows
        return nn.functional.embedding(self._slots[arguments[0]], self.weight, self._padding_slot)
