"""The learner of every baseline that has a loss to descend."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from typing import Any, SupportsFloat

import torch
from torch import Tensor, nn

from baselines.core.errors import UserError
from baselines.core.interfaces import Learner
from baselines.engine.batching import chunks
from baselines.engine.hardware import raising_out_of_memory
from baselines.engine.models import layers
from baselines.engine.models.dropout import QuickDropout
from baselines.engine.models.embeddings import UsedRows
from baselines.engine.models.lora import Adapters
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings

# torch starts at 2**16 and skips steps until the scale fits, which a short run cannot spare.
FIRST_LOSS_SCALE = 2.0**12

log = logging.getLogger(__name__)


class GradientLearner(Learner):
    """AdamW on a summed loss.

    `summed_loss(module, items)` adds up `counts[item]` terms for each item. The sum is divided by the count
    of the whole batch, so the gradient does not depend on how micro-batches or processes cut that batch.
    `used_ids` are all the input ids of the items, if no other row of the embeddings can have a gradient.
    `head_rate_factor` multiplies the learning rate of the weights above a pretrained model.
    """

    def __init__(
        self,
        module: Any,
        summed_loss: Callable[[nn.Module, Sequence[int]], Tensor],
        lengths: Sequence[int],
        counts: Sequence[int],
        runtime: Runtime,
        settings: TrainerSettings,
        used_ids: Iterable[int] | None = None,
        head_rate_factor: float = 1,
    ) -> None:
        self.lengths = lengths
        for weight in module.parameters():
            # Many checkpoints hold transposed views. Fused AdamW pairs numbers by their place in memory.
            if not weight.is_contiguous():
                weight.data = weight.data.contiguous()
        self._module, self._summed_loss, self._counts = runtime.place(module), summed_loss, counts
        self._runtime, self._settings = runtime, settings
        self._micro_batch_size = settings.micro_batch_size or settings.batch_size
        self._rows = None
        if used_ids is not None:
            table = module.get_input_embeddings()
            if type(table) is nn.Embedding and table.weight.requires_grad:  # a subclass may do more
                self._rows = UsedRows(table, used_ids)
        self._adapters = None
        if rank := settings.lora_rank:
            self._adapters = Adapters(module, rank, settings.lora_alpha or 2 * rank)
        self._weights = {name: weight for name, weight in module.named_parameters() if weight.requires_grad}
        self._weights |= {"used_rows": self._rows.weight} if self._rows else {}
        self._rate_factors, groups = zip(*self._weight_groups(head_rate_factor), strict=True)
        self._optimizer = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)
        self._is_fp16 = runtime.precision_of(module) == "fp16"
        self._scaler = torch.GradScaler("cuda", FIRST_LOSS_SCALE, enabled=self._is_fp16)
        self._is_quick = runtime.device.type == "cpu" and settings.takes_shortcuts
        self._dropout: AbstractContextManager[Any] = nullcontext()
        if settings.gradient_checkpointing:
            layers.checkpoint_layers(module, self._same_masks_twice if self._is_quick else None)
        if settings.compile:
            layers.compile_layers(module)

    def _weight_groups(self, head_rate_factor: float) -> Iterator[tuple[float, dict[str, Any]]]:
        """Yield the optimiser's groups, each with the factor of its learning rate."""
        depths = layers.depths(self._module) | {"used_rows": len(layers.layers_of(self._module)) + 1}
        by_factor: dict[float, list[Tensor]] = {}
        for name, weight in self._weights.items():
            factor = self._settings.layer_decay ** depths[name] if depths[name] else head_rate_factor
            by_factor.setdefault(factor, []).append(weight)
        for factor, weights in by_factor.items():
            yield factor, {"params": [w for w in weights if w.ndim > 1]}
            yield factor, {"params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0}

    def _same_masks_twice(self) -> tuple[AbstractContextManager[Any], AbstractContextManager[Any]]:
        """Before it runs a layer again, torch rewinds its own generator, but not quick dropout's."""
        return nullcontext(), deepcopy(self._dropout)

    def ready_to_score(self) -> AbstractContextManager[None]:
        return self._adapters.merged() if self._adapters else nullcontext()

    def step(self, batch: Sequence[int], learning_rate: float) -> dict[str, SupportsFloat]:
        try:
            with raising_out_of_memory():
                return self._step(batch, learning_rate)
        except torch.OutOfMemoryError:
            raise UserError(
                f"{self._runtime.device} has no room for the gradients and the optimiser's state. "
                "Train adapters alone with trainer.lora_rank=8, or choose a smaller model or another device."
            ) from None

    def _step(self, batch: Sequence[int], learning_rate: float) -> dict[str, SupportsFloat]:
        self._module.train()
        scale = self._scaler.scale(torch.ones((), device=self._runtime.device))
        loss = self._add_up_processes(self._accumulate_within_memory(batch))
        self._scaler.unscale_(self._optimizer)  # after the exchange, so that all processes see an overflow
        norm = nn.utils.get_total_norm([w.grad for w in self._weights.values() if w.grad is not None])
        if self._settings.max_grad_norm:
            nn.utils.clip_grads_with_norm_(self._weights.values(), self._settings.max_grad_norm, norm)
        for factor, group in zip(self._rate_factors, self._optimizer.param_groups, strict=True):
            group["lr"] = factor * learning_rate
        self._scaler.step(self._optimizer)  # fused AdamW skips an overflow itself, with no wait for the GPU
        self._scaler.update()
        self._optimizer.zero_grad()
        if self._rows:
            self._rows.write_back()
        if not self._is_fp16:
            return {"loss": loss, "grad_norm": norm}
        # No lower scale mends a loss that overflows, or an unscaled gradient. The loop stops on those.
        skipped = ~norm.isfinite() & (scale > 1)
        norm = norm.masked_fill(skipped, 0)
        return {"loss": loss, "grad_norm": norm, "loss_scale": scale, "skipped": skipped}

    def _accumulate_within_memory(self, batch: Sequence[int]) -> Tensor:
        while True:
            try:
                with raising_out_of_memory():
                    return self._accumulate(batch)
            except torch.OutOfMemoryError:
                pass  # the error holds the activations until this block ends
            self._optimizer.zero_grad()
            self._micro_batch_size = min(self._micro_batch_size, len(self._runtime.share(batch))) // 2
            if not self._micro_batch_size:
                raise UserError(
                    f"{self._runtime.device} runs out of memory on a single item. "
                    "Try trainer.gradient_checkpointing=true, trainer.lora_rank=8, or a smaller model."
                )
            log.warning("Out of memory. Going on with micro-batches of %d.", self._micro_batch_size)

    def _accumulate(self, batch: Sequence[int]) -> Tensor:
        """Add up the gradient of this process's share of the batch, and give its part of the mean loss."""
        runtime, count = self._runtime, sum(self._counts[item] for item in batch)
        total = torch.zeros((), device=runtime.device)
        for items in chunks(runtime.share(batch), self._micro_batch_size):
            self._dropout = QuickDropout() if self._is_quick else nullcontext()
            with runtime.autocast(fp16=self._is_fp16), self._dropout:
                loss = self._summed_loss(self._module, items) / count
            if loss.numel() > 1:  # a subclass's
                raise UserError(f"`loss` must give one number, and gives {loss.numel()}. Return their sum.")
            with runtime.kernels():
                self._scaler.scale(loss).backward()
            total += loss.detach()
        return total

    def _add_up_processes(self, loss: Tensor) -> Tensor:
        """Exchange once, after the backward passes. Under DDP, one process could not retry alone."""
        if self._runtime.processes == 1:
            return loss
        weights = list(self._weights.values())
        own = [(torch.zeros_like(w) if w.grad is None else w.grad).flatten() for w in weights]
        torch.distributed.all_reduce(total := torch.cat([*own, loss[None]]))
        for weight, gradient in zip(weights, total[:-1].split(list(map(len, own))), strict=True):
            weight.grad = gradient.view_as(weight)
        return torch.clone(total[-1])

    def _checkpointed_weights(self) -> dict[str, Tensor]:
        """The run's `model/` has the frozen weights, but not those that adapters were merged into."""
        return self._weights | (self._adapters.base_weights if self._adapters else {})

    def _buffers(self) -> dict[str, Tensor]:
        """Steps change some of these, such as a batch norm's means."""
        kept = self._module.state_dict().keys()
        return {name: buffer for name, buffer in self._module.named_buffers() if name in kept}

    def state_dict(self) -> dict[str, Any]:
        weights = {name: weight.detach() for name, weight in self._checkpointed_weights().items()}
        state = {"weights": weights, "buffers": self._buffers(), "optimizer": self._optimizer.state_dict()}
        return state | ({"scaler": self._scaler.state_dict()} if self._is_fp16 else {})

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        with torch.no_grad():
            for name, weight in self._checkpointed_weights().items():
                weight.copy_(state["weights"][name])
        self._module.load_state_dict(state.get("buffers", {}), strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        if "scaler" in state:  # a run may resume in another precision
            self._scaler.load_state_dict(state["scaler"])
        for moments in self._optimizer.state.values():  # a stored checkpoint may hold transposed ones
            moments |= {name: moment.contiguous() for name, moment in moments.items()}
        if self._rows:
            self._rows.write_back()
