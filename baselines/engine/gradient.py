"""The learner of every baseline that has a loss to descend."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import torch

from baselines.core.interfaces import Learner
from baselines.engine.batching import chunks
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings


class GradientLearner(Learner):
    """AdamW on a summed loss.

    `summed_loss(module, items)` adds up `counts[item]` terms for each item. The sum is divided by the count
    of the whole batch, so the gradient does not depend on how micro-batches or processes cut that batch.
    """

    def __init__(
        self,
        module: torch.nn.Module,
        summed_loss: Callable[[torch.nn.Module, Sequence[int]], torch.Tensor],
        lengths: Sequence[int],
        counts: Sequence[int],
        runtime: Runtime,
        settings: TrainerSettings,
    ) -> None:
        self.lengths = lengths
        self._summed_loss, self._counts = summed_loss, counts
        self._runtime, self._settings = runtime, settings
        module.to(runtime.device)
        self._weights = {name: weight for name, weight in module.named_parameters() if weight.requires_grad}
        self._module = runtime.accelerator.prepare_model(module, device_placement=False)
        groups: list[dict[str, Any]] = [
            {"params": [w for w in self._weights.values() if w.ndim > 1]},
            {"params": [w for w in self._weights.values() if w.ndim <= 1], "weight_decay": 0.0},
        ]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)

    def step(self, batch: Sequence[int], learning_rate: float) -> dict[str, float]:
        self._module.train()
        loss = self._accumulate(batch)
        norm = torch.nn.utils.clip_grad_norm_(
            self._weights.values(), self._settings.max_grad_norm or float("inf")
        )
        for group in self._optimizer.param_groups:
            group["lr"] = learning_rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return {"loss": sum(self._runtime.gather(loss)), "grad_norm": norm.item()}

    def _accumulate(self, batch: Sequence[int]) -> float:
        """Add up the gradient of this process's share of the batch, and give its part of the mean loss."""
        runtime = self._runtime
        share = batch[runtime.rank :: runtime.processes]
        # A process with no share must still join the others' backward pass, with no weight.
        scale = 1 / sum(self._counts[item] for item in batch) if share else 0.0
        micro_batches = chunks(share or batch[:1], self._settings.micro_batch_size or len(batch))
        total = torch.zeros((), device=runtime.device)
        for items in micro_batches:
            is_last = items is micro_batches[-1]
            with nullcontext() if is_last else runtime.accelerator.no_sync(self._module):
                with runtime.autocast():
                    loss = self._summed_loss(self._module, items) * scale
                (loss * runtime.processes).backward()  # the processes' gradients are averaged, not added
            total += loss.detach()
        return total.item()

    def state_dict(self) -> dict[str, Any]:
        """Frozen weights are left out: the run's `model/` has them."""
        weights = {name: weight.detach() for name, weight in self._weights.items()}
        return {"weights": weights, "optimizer": self._optimizer.state_dict()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        with torch.no_grad():
            for name, weight in self._weights.items():
                weight.copy_(state["weights"][name])
        self._optimizer.load_state_dict(state["optimizer"])
