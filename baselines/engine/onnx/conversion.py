"""Turning a saved transformers encoder into an ONNX graph, with torch's exporter."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from baselines.core.errors import UserError, first_line
from baselines.core.writing import write_json
from baselines.engine import feeding
from baselines.engine.models import pretrained
from baselines.engine.onnx import FRAMING, GRAPH, needing_packages, quiet
from baselines.engine.onnx.models import open_session

OPSET = 20  # the first that has GELU as one operator
TOLERANCE = 1e-3  # of a logit, which is far above rounding
LONGEST_PROBE = 150  # subwords
LOADING: dict[str, Any] = {"attn_implementation": "eager"}  # the fused one has extra steps against NaN
ADVICE = "Export it without format=onnx. precision=int8 and precision=fast need no ONNX."

Inputs = dict[str, torch.Tensor]


def convert(folder: Path, head: str) -> None:
    """Put a graph in the place of a saved model's weights. `head` is a kind, such as TokenClassification."""
    require_packages()  # before the model is loaded
    model = pretrained.load_whole_model(getattr(transformers, f"AutoModelFor{head}"), folder, **LOADING)
    convert_module(folder, _Logits(model), model)


def convert_module(
    folder: Path,
    module: torch.nn.Module,
    model: Any,
    word_inputs: Callable[[torch.Tensor], Inputs] | None = None,
) -> None:
    """Convert a module that holds the saved `model`.

    If it also takes inputs with a row for each word, `word_inputs` makes some for a batch of ids.
    """
    tokenizer = pretrained.load_tokenizer(folder)

    def probe(lengths: list[int]) -> Inputs:
        inputs = _probe(tokenizer, lengths)
        return inputs | (word_inputs(inputs["input_ids"]) if word_inputs else {})

    framing, name, graph = feeding.framing(model, tokenizer), type(model).__name__, folder / GRAPH
    example = probe([7, 4])
    axes = {
        key: ["batch", "sequence"] if key in ("input_ids", "attention_mask") else ["words"] for key in example
    }
    trace(module.eval().requires_grad_(False), name, example, axes, graph)
    longest = min(LONGEST_PROBE, framing.max_length - len(framing.opening + framing.closing))
    check(module, name, probe([1, 5, longest]), graph)

    write_json(folder / FRAMING, framing._asdict())
    rules = tokenizer.backend_tokenizer  # the tokenizer's class may have changed those of the saved file
    rules.no_truncation()
    rules.no_padding()
    rules.save(str(folder / "tokenizer.json"), pretty=False)
    for weights in [*folder.glob("model*.safetensors"), *folder.glob("model.safetensors.index.json")]:
        weights.unlink()


def require_packages() -> None:
    with needing_packages():
        import onnxruntime  # noqa: F401
        import onnxscript  # noqa: F401


class _Logits(torch.nn.Module):
    """The inputs and the output that other tools expect of an encoder's graph."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        return self.model(input_ids=input_ids, attention_mask=attention_mask).logits


def _probe(tokenizer: Any, lengths: list[int]) -> Inputs:
    """Make a padded batch of random subwords."""
    opening, closing = feeding.special_ids(tokenizer)
    plain = np.setdiff1d(np.arange(len(tokenizer)), tokenizer.all_special_ids)
    random = np.random.default_rng(0)
    rows = [[*opening, *random.choice(plain, n).tolist(), *closing] for n in lengths]
    return feeding.padded(rows, tokenizer, torch.device("cpu"))


def trace(
    module: torch.nn.Module, name: str, example: Inputs, axes: list[str] | dict[str, list[str]], graph: Path
) -> None:
    """`axes` names the first dimensions of every input, or of each, which may then have any size."""
    shapes = {key: dict(enumerate(axes[key] if isinstance(axes, dict) else axes)) for key in example}
    try:
        with quiet(), torch.no_grad():
            program = torch.onnx.export(
                module,
                kwargs=example,
                output_names=["logits"],
                dynamic_shapes=shapes,
                opset_version=OPSET,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        reason = first_line(error.__cause__ or error)
        raise UserError(f"torch cannot export a {name}: {reason}\n{ADVICE}") from error
    assert program is not None
    program.model.graph.metadata_props.clear()
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # its stack trace has the paths of this machine
    with quiet():
        program.save(graph)  # weights of over 2 GB go into a second file


def check(module: torch.nn.Module, name: str, batch: Inputs, graph: Path) -> None:
    """Tracing follows one path through the model's code, which a batch of another shape may not take."""
    wanted = module(**batch).numpy()
    try:
        [found] = open_session(graph).run(None, {key: t.numpy() for key, t in batch.items()})
        if not (gap := np.abs(found - wanted).max()) <= TOLERANCE:
            raise ValueError(f"its logits differ by up to {gap:.2g}.")
    except Exception as error:  # ONNX Runtime has types of its own
        raise UserError(
            f"In ONNX Runtime, this {name} does not answer as it does in torch: {first_line(error)}\n{ADVICE}"
        ) from error
