"""The loop's settings. `configs/train.yaml` says what each one does."""

import math
from dataclasses import MISSING, dataclass, fields
from typing import Annotated

from baselines.core.errors import UserError, unknown
from baselines.core.settings import Count, Range, Role, Share

SCHEDULES = ("linear", "constant")
FAST_PRECISIONS = ("fast", "int8")  # for prediction alone
PRECISIONS = ("auto", "bf16", "fp16", "tf32", "fp32", *FAST_PRECISIONS)


@dataclass(frozen=True, kw_only=True)
class TrainerSettings:
    epochs: Count
    max_steps: Count | None
    batch_size: Count
    micro_batch_size: Annotated[Count | None, Role.FREE]
    learning_rate: Annotated[float, Range(0)]
    warmup_fraction: Share
    weight_decay: Annotated[float, Range(0)]
    max_grad_norm: Annotated[float | None, Range(0)]
    dev_fraction: Annotated[float, Range(0, 0.9)]
    eval_every_steps: Count | None
    patience: Count | None
    checkpoint_every_steps: Annotated[Count | None, Role.FREE]
    select_by: Annotated[str | None, Role.LAST_STAGE] = None
    schedule: str = "linear"
    compile: Annotated[bool, Role.FREE] = False
    quick_dropout: bool = True
    gradient_checkpointing: Annotated[bool, Role.FREE] = False
    lora_rank: Count | None = None
    lora_alpha: Annotated[float | None, Range(0.01)] = None
    layer_decay: Annotated[float, Range(0.01, 1)] = 1

    def __post_init__(self) -> None:
        if self.lora_alpha and not self.lora_rank:
            raise UserError("trainer.lora_alpha needs LoRA. Turn that on with trainer.lora_rank=8.")
        if self.schedule not in SCHEDULES:
            raise unknown("trainer.schedule", self.schedule, SCHEDULES)

    @classmethod
    def defaults(cls) -> dict[str, object]:
        """Give the settings that an older run may lack, with the values under which it was trained."""
        return {field.name: field.default for field in fields(cls) if field.default is not MISSING}

    @property
    def takes_shortcuts(self) -> bool:
        """Whether to use `QuickDropout`, and to skip a tagger's last block where nothing has a label.

        Both change the dropout masks, and a compiled layer sees neither.
        """
        return self.quick_dropout and not self.compile

    def rate_at(self, step: int, total_steps: int) -> float:
        """Rise in a line, then fall in one or stay. Steps count from 1, and neither end gets zero."""
        warmup_steps = max(1, math.ceil(self.warmup_fraction * total_steps))
        rising = step / warmup_steps
        falling = (total_steps - step + 1) / (total_steps - warmup_steps + 1)
        return self.learning_rate * min(rising, falling if self.schedule == "linear" else 1)
