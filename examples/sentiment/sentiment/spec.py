from pathlib import Path

from baselines.core.spec import TaskSpec

SPECS = [
    TaskSpec(
        "sentiment",
        configs=Path(__file__).with_name("configs"),
        examples=["train task=sentiment run_dir=runs/sentiment"],
        trivial_baseline="random",
    )
]
