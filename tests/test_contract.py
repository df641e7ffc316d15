"""What every baseline promises."""

import shutil
import subprocess
import sys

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
WITH_ONNX = [
    case
    for case in ON_DEVICES
    for task, name in [case.split("/")]
    if issubclass(
        resolve(configure("train", [f"task={task}", f"baseline={name}"])["baseline"]["_target_"]), HasOnnxForm
    )
]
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
    assert not [path for path in moved.rglob("*") if path.suffix in (".pt", ".bin", ".pkl")]
    assert len({path.stat().st_mode for path in moved.rglob("*") if path.is_file()}) == 1  # none is private


def test_the_taggers_and_the_classifier_have_an_onnx_form():
    assert {"bert_tagger", "edit_tagger", "classifier"} <= {case.split("/")[1] for case in WITH_ONNX}


@pytest.mark.parametrize("baseline", WITH_ONNX)
def test_an_onnx_export_answers_as_its_run_does_without_torch(baseline, case):
    settings, labelled = case(baseline)
    run = workflows.train(*settings, device="cpu", precision="fp32")
    config = configure("predict", [f"run={run}"], {})
    task, cheap = build(config["task"]), ["metrics=chrf"] * ("protocol" in config)
    texts = [record.text for record in task.read_inputs(labelled).inputs]
    inputs = cases_of(baseline).odd_inputs(task.name, [*texts, *ODD, " ".join(texts)])
    task.write_examples(file := run.with_name(f"inputs.{task.examples_suffix}"), Examples(inputs))
    answers = workflows.predict(run=run, input=file, precision="fp32")
    score = workflows.evaluate(*cheap, run=run, gold=labelled, precision="fp32")["scores"][task.metric.main]

    full = workflows.export(run=run, output="fp32", format="onnx")
    shutil.rmtree(run)
    assert workflows.predict(run=full, input=file) == within(1e-5, answers)
    small = workflows.export(run=full, output="int8", format="onnx", precision="int8")
    assert workflows.evaluate(*cheap, run=small, gold=labelled)["scores"][task.metric.main] >= score - 0.003
    model = baselines.load(small)
    assert model(texts) == [model(text) for text in texts]  # rounding does not depend on the other texts
    assert not list(small.rglob("*.safetensors"))
    command = [sys.executable, "-c", WITHOUT_TORCH, small, labelled, *cheap]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_run_does_not_need_the_model_that_it_began_from(ner_settings, names_file, tmp_path):
    source = tiny.bert(tmp_path / "source")
    run = workflows.train(*ner_settings, baseline={"model": source})
    shutil.rmtree(source)
    assert workflows.evaluate(run=run, gold=names_file)["scores"]["f1"] > 0.95
