"""The loop's settings. `configs/train.yaml` says what each one does."""

import math
from dataclasses import MISSING, dataclass, fields

from baselines.core.errors import UserError, require_number, unknown

SCHEDULES = ("linear", "constant")
FAST_PRECISIONS = ("fast", "int8")  # for prediction alone
PRECISIONS = ("auto", "bf16", "tf32", "fp32", *FAST_PRECISIONS)


@dataclass(frozen=True, kw_only=True)
class TrainerSettings:
    epochs: int
    max_steps: int | None
    batch_size: int
    micro_batch_size: int | None
    learning_rate: float
    warmup_fraction: float
    weight_decay: float
    max_grad_norm: float | None
    dev_fraction: float
    eval_every_steps: int | None
    patience: int | None
    checkpoint_every_steps: int | None
    schedule: str = "linear"
    compile: bool = False
    quick_dropout: bool = True
    gradient_checkpointing: bool = False
    lora_rank: int | None = None
    lora_alpha: float | None = None
    layer_decay: float = 1

    def __post_init__(self) -> None:
        optional = ["max_steps", "micro_batch_size", "eval_every_steps", "patience", "checkpoint_every_steps"]
        optional += ["lora_rank"]
        for key in ["epochs", "batch_size", *(key for key in optional if getattr(self, key) is not None)]:
            require_number(f"trainer.{key}", getattr(self, key), 1, whole=True)
        for key in ("learning_rate", "weight_decay"):
            require_number(f"trainer.{key}", getattr(self, key), 0)
        require_number("trainer.max_grad_norm", self.max_grad_norm or 0, 0)
        require_number("trainer.warmup_fraction", self.warmup_fraction, 0, 1)
        require_number("trainer.dev_fraction", self.dev_fraction, 0, 0.9)
        require_number("trainer.layer_decay", self.layer_decay, 0.01, 1)
        if self.lora_alpha is not None:
            require_number("trainer.lora_alpha", self.lora_alpha, 0.01)
            if not self.lora_rank:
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
