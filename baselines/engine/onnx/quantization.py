"""Rounding a graph's weights to 8 bits, with ONNX Runtime's quantiser."""

from pathlib import Path
from typing import Any

import numpy as np

from baselines.core.errors import UserError
from baselines.engine.onnx import needing_packages, quiet

MIN_OPSET = 18  # the first in which ReduceMax takes its axes as an input
LAST_AXIS, TINY = "last_axis", "tiny_scale"  # the names of two constants in the graph


def quantize(graph: Path) -> None:
    """Replace the graph. A layer's input is rounded as it comes, so no data is needed to calibrate."""
    with needing_packages():
        import onnx
        from onnxruntime.quantization import quantize_dynamic
        from onnxruntime.quantization.onnx_model import ONNXModel

    model = onnx.load(graph)
    if any(not opset.domain and opset.version < MIN_OPSET for opset in model.opset_import):
        raise UserError(f"To be rounded to int8, {graph.name} must be written in opset {MIN_OPSET} or later.")
    del model.graph.value_info[:]  # the quantiser transposes some weights, and would trip on their old shapes
    ONNXModel(model).replace_gemm_with_matmul()  # torch writes a layer with a 2-D input as Gemm
    _scale_each_token(model.graph)
    with quiet():
        quantize_dynamic(
            model,
            graph,
            op_types_to_quantize=["MatMul", "Gather"],  # the linear layers and the embeddings
            per_channel=True,
            reduce_range=True,  # with all 8 bits, a processor that lacks VNNI overflows its 16-bit sums
        )
    graph.with_name(f"{graph.name}.data").unlink(missing_ok=True)


def _scale_each_token(graph: Any) -> None:
    """Divide each token's vector by its largest value before a linear layer, and multiply it back after.

    The quantiser rounds a layer's whole input on one scale. In a pretrained encoder a few tokens have
    huge values, and on their scale the other tokens would round to almost nothing.
    """
    from onnx.helper import make_node
    from onnx.numpy_helper import from_array

    weights = {tensor.name for tensor in graph.initializer}
    graph.initializer.append(from_array(np.array([-1], np.int64), LAST_AXIS))
    graph.initializer.append(from_array(np.array(1e-30, np.float32), TINY))
    nodes, scaled = [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (x, weight), [y] = node.input, node.output
        if x not in scaled:  # queries, keys and values have one input
            scaled.add(x)
            nodes += [
                make_node("Abs", [x], [f"{x}.abs"]),
                make_node("ReduceMax", [f"{x}.abs", LAST_AXIS], [f"{x}.largest"]),
                make_node("Max", [f"{x}.largest", TINY], [f"{x}.token_scale"]),
                make_node("Div", [x, f"{x}.token_scale"], [f"{x}.scaled_input"]),
            ]
        nodes += [
            make_node("MatMul", [f"{x}.scaled_input", weight], [f"{y}.scaled_output"], node.name),
            make_node("Mul", [f"{y}.scaled_output", f"{x}.token_scale"], [y]),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
