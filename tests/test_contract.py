"""What every baseline promises."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import baselines
from baselines import workflows
from baselines.config.catalog import resolve
from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.core.interfaces import Examples, HasOnnxForm
from tests import tiny
from tests.cases import CASES, ON_DEVICES, cases_of
from tests.runs import CUDA, ROOT, within
from tests.stored.test_odd_text import ODD

DEVICES = [("cpu", "fp32"), ("cpu", "bf16"), ("cuda", "fp32"), ("cuda", "bf16")]
WITH_ONNX = (
    "bert_tagger",
    "span_tagger",
    "edit_tagger",
    "classifier",
)  # any other is checked too
WITHOUT_TORCH = """
import sys, baselines
from baselines import cli
export, labelled, *more = sys.argv[1:]
cli.main(argv=["predict", f"run={export}", f"input={labelled}"])
cli.main(argv=["evaluate", f"run={export}", f"gold={labelled}", *more])
baselines.load(export)("Чехов жил в Ялте.")
assert {"onnxruntime", "torch", "transformers", "onnx"} & set(sys.modules) == {"onnxruntime"}
"""


@pytest.mark.parametrize(
    ("baseline", "device", "precision"),
    [
        pytest.param(baseline, *where, marks=[CUDA] * (where[0] == "cuda"))
        for baseline in CASES
        for where in (DEVICES if baseline in ON_DEVICES else DEVICES[:1])
    ],
)
def test_learns_saves_moves_and_predicts_the_same(baseline, device, precision, case, tmp_path):
    settings, labelled = case(baseline)
    where = {"device": device, "precision": precision}
    run = workflows.train(*settings, run_dir="first", **where)
    config = configure("predict", [f"run={run}"], {})
    task = build(config["task"])
    evaluation = min((run / "eval").iterdir())  # not the cross-validated one
    inputs = task.read_inputs(labelled).inputs
    before_saving = task.read_predictions(next(evaluation.glob("predictions.*")), inputs)

    moved = shutil.move(run, tmp_path / "другая папка")
    cheap = {"metrics": "chrf"} if "protocol" in config else {}
    score = workflows.evaluate(run=moved, gold=labelled, **cheap, **where)["scores"][task.metric.main]
    low, high = cases_of(baseline).SCORES.get(baseline.split("/")[1], (0.95, 1))
    assert low < score <= high
    sizes = [{"predict_batch_size": size} for size in (1, 3, 64)]
    for size in sizes if "predict_batch_size" in config["baseline"] else [{}]:
        predictions = workflows.predict(run=moved, input=labelled, baseline=size, **where)
        assert predictions == within(0.02, before_saving)
    fields = getattr(cases_of(baseline), "call_keywords", lambda inputs: {})(inputs)
    answers = baselines.load(moved, baseline=size, **where)([record.text for record in inputs], **fields)
    assert answers == [task.answer(record, predictions[record.id]) for record in inputs]
    if precision == "fp32":
        export = workflows.export(run=moved, output="export")
        assert (
            workflows.evaluate(run=export, gold=labelled, **cheap, **where)["scores"][task.metric.main]
            == score
        )
    has_onnx_form = issubclass(resolve(config["baseline"]["_target_"]), HasOnnxForm)
    assert has_onnx_form or baseline.split("/")[1] not in WITH_ONNX
    if has_onnx_form and baseline in ON_DEVICES and (device, precision) == DEVICES[0]:
        check_onnx_form(baseline, task, export, labelled, cheap, score)
    assert not [path for path in moved.rglob("*") if path.suffix in (".pt", ".bin", ".pkl")]
    assert len({path.stat().st_mode for path in moved.rglob("*") if path.is_file()}) == 1  # none is private


def check_onnx_form(baseline, task, native, labelled, cheap, score):
    """In fp32 it answers as torch does, in int8 it scores as well, and it predicts without torch."""
    texts = [record.text for record in task.read_inputs(labelled).inputs][:8]
    inputs = cases_of(baseline).odd_inputs(task.name, [*texts, *ODD, " ".join(texts * 8)])
    task.write_examples(file := Path(f"odd.{task.examples_suffix}"), Examples(inputs))
    answers = workflows.predict(run=native, input=file, device="cpu", precision="fp32")
    full = workflows.export(run=native, output="fp32", format="onnx")
    shutil.rmtree(native)
    assert workflows.predict(run=full, input=file) == within(1e-5, answers)

    small = workflows.export(run=full, output="int8", format="onnx", precision="int8")
    assert workflows.evaluate(run=small, gold=labelled, **cheap)["scores"][task.metric.main] >= score - 0.003
    model = baselines.load(small)
    assert model(texts) == [model(text) for text in texts]  # rounding does not depend on the other texts
    command = [sys.executable, "-c", WITHOUT_TORCH, small, labelled, *map("=".join, cheap.items())]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_run_does_not_need_the_model_that_it_began_from(ner_settings, names_file, tmp_path):
    source = tiny.bert(tmp_path / "source")
    run = workflows.train(*ner_settings, baseline={"model": source})
    shutil.rmtree(source)
    assert workflows.evaluate(run=run, gold=names_file)["scores"]["f1"] > 0.95
