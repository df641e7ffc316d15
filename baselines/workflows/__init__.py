"""The Python API, which the command line calls.

Each function takes the command's overrides as strings, as keywords, or both:

    run = train("trainer.epochs=1", task="ner", dataset="sample", trainer={"batch_size": 4})
"""

from baselines.core.errors import Interrupted, UserError
from baselines.workflows.bundle import bundle
from baselines.workflows.compare import compare
from baselines.workflows.export import export
from baselines.workflows.fetch import fetch
from baselines.workflows.prediction import predict
from baselines.workflows.report import report
from baselines.workflows.reproduce import reproduce
from baselines.workflows.scoring import evaluate
from baselines.workflows.senses import senses
from baselines.workflows.submissions import pack, validate
from baselines.workflows.training import train
from baselines.workflows.trim import trim

__all__ = [
    "Interrupted",
    "UserError",
    "bundle",
    "compare",
    "evaluate",
    "export",
    "fetch",
    "pack",
    "predict",
    "report",
    "reproduce",
    "senses",
    "train",
    "trim",
    "validate",
]
