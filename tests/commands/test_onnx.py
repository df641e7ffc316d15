"""What is the same for every ONNX export. `test_contract.py` holds each baseline to torch's answers."""

import json
import logging
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from huggingface_hub import ModelCard

import baselines
from baselines import workflows
from baselines.config import records
from baselines.core.launch import threads
from baselines.detox.scorers.judge import Judge
from baselines.engine.onnx import conversion, models
from baselines.engine.onnx.quantization import quantize
from tests import runs, tiny

TEXT = "Чехов живёт в Туле и любит Газпром."


@pytest.fixture(scope="module")
def full(ner_run, tmp_path_factory):
    """Tracing takes seconds, so these tests share one graph."""
    return workflows.export(
        run=ner_run, output=tmp_path_factory.mktemp("onnx") / "full", format="ONNX", license="mit"
    )


@pytest.fixture
def traced(full, monkeypatch):
    """Make the exporter give that graph, whatever the model."""
    monkeypatch.setattr(conversion, "trace", lambda *given: shutil.copy(full / given[-1].name, given[-1]))


def test_int8_is_small_has_a_card_of_its_own_and_no_path(ner_run, full, traced):
    small = workflows.export(run=ner_run, output="small", format="onnx", precision="int8")
    assert (small / "model.onnx").stat().st_size < 0.6 * (full / "model.onnx").stat().st_size
    assert not list(small.glob("*.safetensors")) and list(ner_run.glob("model/*.safetensors"))
    assert runs.record(small)["onnx"] == {"format_version": 1, "precision": "int8"}
    card = ModelCard.load(small / "README.md")
    assert (card.data.library_name, card.data.pipeline_tag) == ("onnx", "token-classification")
    assert "before it was converted and rounded to int8" in card.text
    assert "init_from" not in card.text and "from_pretrained" not in card.text
    for path in (ner_run.parents[1], runs.ROOT, Path(torch.__file__).parent):
        assert [file.name for file in full.iterdir() if str(path).encode() in file.read_bytes()] == []


def one_layer(operator, weight, opset=20):
    layer = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["": {opset}]> layer (float[N, 64] x) => (float[N, 64] y)'
        f"{{ y = {operator}(x, weight) }}"
    )
    layer.graph.initializer.append(onnx.numpy_helper.from_array(weight, "weight"))
    onnx.save(layer, "layer.onnx")
    return Path("layer.onnx")


@pytest.mark.parametrize("operator", ["MatMul", "Gemm"])
def test_in_int8_a_token_with_huge_values_does_not_spoil_the_others(operator):
    """Pretrained encoders have such tokens, and our tiny models do not."""
    weight, tokens = np.random.default_rng(0).normal(size=(2, 64, 64)).astype(np.float32)
    tokens[0] *= 1000
    tokens[1] = 0
    quantize(graph := one_layer(operator, weight))
    assert "MatMulInteger" in {node.op_type for node in onnx.load(graph).graph.node}
    [found], wanted = models.open_session(graph).run(None, {"x": tokens}), tokens @ weight
    assert (np.linalg.norm(found - wanted, axis=1) <= 0.03 * np.linalg.norm(wanted, axis=1)).all()


def test_a_graph_in_an_old_opset_is_not_rounded():
    with pytest.raises(workflows.UserError, match="opset 18 or later"):
        quantize(one_layer("MatMul", np.eye(64, dtype=np.float32), opset=17))


def test_spans_and_their_scores_are_those_of_torch(ner_run, full):
    found, wanted = (
        baselines.load(full, precision="fast")(TEXT),
        baselines.load(ner_run, precision="fp32")(TEXT),
    )
    assert [span.text for span in found] == ["Чехов", "Туле", "Газпром"]
    assert [span.score for span in found] == pytest.approx([span.score for span in wanted], abs=2e-4)
    assert baselines.load(full)([]) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train resume={full}", "cannot be resumed. Name the run that it was made from"),
        ("train init_from={full} train_file={file}", "cannot be fine-tuned"),
        ("train task=ner baseline.model={full} train_file={file}", "can only predict. Name it with run="),
        ("predict run={full} input={file} precision=int8", "export format=onnx precision=int8"),
        ("predict run={full} input={file} precision=bf16", "Choose from: auto, fast, fp32, int8"),
        ("predict run={full} input={file} baseline.window=500", "reads at most 190"),
        ("export run={full} output=new", "is an export already"),
        ("export run={run} output=new precision=int8", "needs format=onnx"),
        ("export run={run} output=new format=onx", "Did you mean 'onnx'?"),
        ("export run={run} output=new format=onnx precision=bf16", "Choose from: fp32, int8"),
    ],
)
def test_what_it_cannot_do_is_refused(arguments, message, refusal, full, ner_run, names_file):
    assert message in refusal(*(a.format(full=full, run=ner_run, file=names_file) for a in arguments.split()))
    assert os.listdir() == []


def test_quantising_leaves_the_logging_as_it_was(full, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    workflows.export(run=full, output="small", format="onnx", precision="int8")
    assert (logging.root.handlers, logging.root.manager.disable) == ([], logging.NOTSET)


def test_it_cannot_judge(full):
    with pytest.raises(workflows.UserError, match="cannot judge for protocol"):
        Judge("protocol.sim.model", None, "cpu", str(full), None)


def test_other_refusals_of_export(refusal, full):
    run = workflows.train(task="ner", baseline="no_entities", dataset="sample")
    assert "NoEntities has no ONNX form" in refusal("export", f"run={run}", "output=new", "format=onnx")
    small = workflows.export(run=full, output="small", format="onnx", precision="int8")
    assert ModelCard.load(small / "README.md").data.license == "mit"  # an export of an export keeps it
    assert "back into fp32" in refusal("export", f"run={small}", "output=new", "format=onnx")


def test_a_graph_that_answers_otherwise_is_not_exported(ner_settings, traced, refusal):
    other = workflows.train(*ner_settings, "trainer.max_steps=1")
    assert "does not answer as it does in torch" in refusal(
        "export", f"run={other}", "output=new", "format=onnx"
    )
    assert not Path("new").exists()


@pytest.mark.parametrize("package", ["onnxruntime", "onnxscript"])
def test_a_missing_package_names_the_extra(package, refusal, full, ner_run, names_file, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    assert "pip install '.[onnx]'" in refusal("export", f"run={ner_run}", "output=new", "format=onnx")
    if package == "onnxruntime":
        assert "pip install '.[onnx]'" in refusal("predict", f"run={full}", f"input={names_file}")


def test_a_damaged_or_later_export_is_refused(refusal, full, names_file):
    copy = shutil.copytree(full, Path("copy"))
    predict = ["predict", f"run={copy}", f"input={names_file}"]
    (copy / "model.onnx").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "Copy the whole folder again" in refusal(*predict)
    (copy / "model.onnx").unlink()
    assert "Copy the whole folder again" in refusal(*predict)
    (copy / "run.json").write_text(json.dumps(runs.record(full) | {"onnx": {"format_version": 2}}))
    assert "ONNX format version 2" in refusal(*predict)


def test_it_takes_the_threads_that_torch_would_and_sends_no_telemetry(full, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert models.open_session(full / "model.onnx").get_session_options().intra_op_num_threads == 3
    monkeypatch.delenv("OMP_NUM_THREADS")
    assert 1 <= threads() <= os.cpu_count()
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_it_finds_mentions_for_a_linker_of_another_precision(full):
    base = tiny.write_jsonl(Path("base.jsonl"), [{"id": "E1", "name": "Газпром"}])
    linker = baselines.load(task="linking", baseline="exact_match", kb=base, mentions=full, precision="int8")
    assert [answer.entity for answer in linker(TEXT)][-1] == "E1"


def test_a_recorded_result_scores_and_times_the_export(ner_run, names_file, traced, monkeypatch):
    recipe = {"export": ["format=onnx", "precision=int8"], "evaluate": [f"gold={names_file}"]}
    record = records.Record(system="small", experiment="ner-sample", **recipe)
    records.write_records("results", "ner", [record])
    run = shutil.copytree(ner_run, Path("runs/reproduce/ner-sample/seed-0"))
    monkeypatch.setattr("baselines.publishing.reproduce.train_once", lambda *_: None)
    own = set(run.glob("eval/*/scores.json"))
    [outcome] = workflows.reproduce("small", "results=results", "record=true", "cost=true")
    [record] = records.read_records("results")["ner"]
    [export] = [file.parent for file in run.rglob("model.onnx")]
    assert outcome.value > 0.95 and record.hardware.endswith("× 1, int8 with ONNX Runtime")
    assert record.cost["disk_mb"] == round(sum(file.stat().st_size for file in export.iterdir()) / 1e6, 2)
    assert record.cost.get("peak_memory_mb", 0) < 200  # torch alone takes more
    assert set(run.glob("eval/*/scores.json")) == own
