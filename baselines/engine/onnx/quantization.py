"""Rounding a graph's weights to 8 bits, with ONNX Runtime's quantiser."""

from pathlib import Path

from baselines.engine.onnx import needing_packages, quiet


def quantize(graph: Path) -> None:
    """Replace the graph. A layer's input is rounded as it comes, so no data is needed to calibrate."""
    with needing_packages():
        import onnx
        from onnxruntime.quantization import quantize_dynamic

    model = onnx.load(graph)
    del model.graph.value_info[:]  # the quantiser transposes some weights, and would trip on their old shapes
    with quiet():
        quantize_dynamic(
            model,
            graph,
            op_types_to_quantize=["MatMul", "Gather"],  # the linear layers and the embeddings
            per_channel=True,
            reduce_range=True,  # with all 8 bits, a processor that lacks VNNI overflows its 16-bit sums
        )
    graph.with_name(f"{graph.name}.data").unlink(missing_ok=True)
