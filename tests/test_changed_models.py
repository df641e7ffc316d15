"""A subclass that replaces a baseline's network or loss, and the guide that shows how."""

import itertools
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

import baselines
from baselines import workflows
from baselines.config import hub
from baselines.config.catalog import resolve
from baselines.config.composition import configure
from baselines.engine.neural import ADDED, Neural
from baselines.linking.models.index.dense import DenseIndex
from baselines.linking.models.ranker.baseline import CandidateRanker
from baselines.ner.models.bert_tagger import BertTagger
from baselines.ner.models.cnn_tagger.baseline import CnnTagger
from baselines.ner.models.viterbi import best_tags
from baselines.workflows import UserError
from tests import runs, tiny
from tests.cases import SPECS
from tests.guide import CRF, FILES, PAGE, WEIGHTED

SHORT = ["trainer.max_steps=4", "trainer.eval_every_steps=2"]
WITH_LAYERS = ["bert_tagger", "span_tagger", "edit_tagger", "t5", "tag_and_fill", "classifier", "biaffine"]
WITH_LAYERS += ["sense_encoder", "candidate_ranker", "ner/tuned_lm"]


@pytest.fixture(scope="module")
def crf_run(guide, ner_settings, tmp_path_factory):
    return workflows.train(*ner_settings, CRF, run_dir=tmp_path_factory.mktemp("runs") / "crf")


def own_class(monkeypatch, *parents, **members):
    """Give the override that names a new class."""
    kind = type("Own", parents, {"__module__": __name__, **members})
    monkeypatch.setattr(sys.modules[__name__], "Own", kind, raising=False)
    return f"baseline._target_={__name__}.Own"


def saved(run):
    return {file.relative_to(run): file.read_bytes() for file in run.glob("model/**/*.safetensors")}


class Gain(torch.nn.Module):
    calls = 0

    def __init__(self, inner):
        super().__init__()
        self.inner, self.gain = inner, torch.nn.Parameter(torch.ones(()))
        self.register_buffer("passes", torch.zeros(()))  # as a batch norm keeps

    def forward(self, states):
        Gain.calls += not self.training
        self.passes += self.training
        return self.gain * self.inner(states)


class Changes:
    """Puts a learned gain on the network's first norm, and a constant on its loss."""

    def network(self):
        network = super().network()
        name = next(name for name, part in network.named_modules() if type(part).__name__.endswith("Norm"))
        network.set_submodule(name, Gain(network.get_submodule(name)))
        return network

    def loss(self, *arguments):
        return super().loss(*arguments) + 1e7


@pytest.mark.parametrize("name", [*WITH_LAYERS, "cnn_tagger"])
def test_a_subclasss_network_and_loss_train_resume_and_predict(name, case, stop_at, monkeypatch):
    settings, labelled = case(name)
    parent = resolve(configure("train", settings)["baseline"]["_target_"])
    settings = [*runs.without(settings, "trainer.epochs"), own_class(monkeypatch, Changes, parent), *SHORT]
    settings += ["trainer.learning_rate=0.01"] + ["trainer.lora_rank=2"] * (name in WITH_LAYERS)
    whole = workflows.train(*settings, run_dir="whole")
    assert runs.metrics(whole)[0]["loss"] > 1000
    [gain] = [w for key, w in load_file(whole / "model" / ADDED).items() if key.endswith(".gain")]
    assert gain != 1

    stop_at([3])
    with pytest.raises(workflows.Interrupted):
        workflows.train(*settings, run_dir="parts")
    assert saved(workflows.train(resume="parts")) == saved(whole)

    monkeypatch.setattr(Gain, "calls", 0)
    workflows.predict(run=whole, input=labelled, device="cpu")
    assert Gain.calls
    assert [part.gain for part in baselines.load(whole).baseline.module.modules() if type(part) is Gain] == [
        gain
    ]


def test_the_guide_lists_each_of_those_baselines():
    targets = dict(hub.targets("baseline", SPECS.values()))
    listed = set(re.findall(r"`(\w+)`", PAGE.partition("## Other baselines")[2])) & targets.keys()
    assert listed >= {name.split("/")[-1] for name in (*WITH_LAYERS, "cnn_tagger")}
    assert all(issubclass(resolve(targets[name]), Neural) for name in listed)


def test_the_rankers_bi_encoder_is_changed_in_a_class_of_its_own(case, linking_encoder, monkeypatch):
    class Index(Changes, DenseIndex):
        def loss(self, mentions, names):
            return super().loss(mentions, names) * weight

    settings, labelled = case("candidate_ranker")
    settings.append(own_class(monkeypatch, CandidateRanker, dense_index=Index))
    with pytest.raises(UserError, match=r"changes the bi-encoder.*encoder_epochs=1"):
        workflows.train(*settings)
    gains = []
    for weight in (0, 1):
        run = workflows.train(
            *settings, baseline={"encoder": linking_encoder, "encoder_epochs": 1}, run_dir=str(weight)
        )
        gains += [w for key, w in load_file(run / "model/dense" / ADDED).items() if key.endswith(".gain")]
    assert gains[0] == 1 != gains[1]
    monkeypatch.setattr(Gain, "calls", 0)
    workflows.predict(run=run, input=labelled)
    assert Gain.calls


def test_a_change_to_a_cross_encoder_that_is_off_is_refused(case, monkeypatch):
    with pytest.raises(UserError, match="changes the cross-encoder"):
        workflows.train(
            *runs.without(case("candidate_ranker")[0], "trainer."),
            own_class(monkeypatch, Changes, CandidateRanker),
            "baseline.confidence=0",
        )


@pytest.mark.parametrize("name", ["crf.py", "weighted.py"])
def test_the_guides_code_is_short_and_uses_no_private_name(name):
    assert len(FILES[name].splitlines()) < 25
    assert not re.search(r"\b_(?!_init__)", FILES[name])


@pytest.mark.parametrize(
    "own", [[CRF], [CRF, "trainer.lora_rank=2"], [WEIGHTED, "baseline.outside=0.3"]], ids=str
)
def test_the_guides_classes_resume_exactly(own, guide, case, stop_at):
    settings = [*case("bert_tagger", layers=1)[0], *SHORT]
    whole = workflows.train(*settings, *own, run_dir="whole")
    plain = workflows.train(*settings, *runs.without(own, "baseline."), run_dir="plain")
    assert runs.weight_bytes(whole) != runs.weight_bytes(plain)
    stop_at([1, 3])
    for start in ([*settings, *own, "run_dir=parts"], ["resume=parts"]):
        with pytest.raises(workflows.Interrupted):
            workflows.train(*start)
    parts = workflows.train(resume="parts")
    assert (saved(parts), runs.metrics(parts)) == (saved(whole), runs.metrics(whole))
    assert CRF not in own or load_file(whole / "model" / ADDED)["crf"].any()


def test_the_guides_crf_is_the_likelihood_that_decoding_maximises(crf_run, names_file):
    assert workflows.evaluate(run=crf_run, gold=names_file)["scores"]["f1"] > 0.95
    tagger = baselines.load(crf_run).baseline
    moves, labels = tagger.transitions().detach(), tagger.labels
    logits = torch.randn(2, 3, len(labels), generator=torch.Generator().manual_seed(0))

    def scores(row, length):
        return {
            path: logits[row, range(length), path].sum()
            + sum(moves[a, b] for a, b in itertools.pairwise(path))
            for path in itertools.product(range(len(labels)), repeat=length)
        }

    wanted = sum(
        torch.stack(list(scores(row, len(gold)).values())).logsumexp(0) - scores(row, len(gold))[gold]
        for row, gold in enumerate([(1, 2, 0), (0, 1)])
    )
    assert torch.isclose(tagger.loss(logits, torch.tensor([[1, 2, 0], [0, 1, -100]])), wanted, rtol=1e-4)
    free = [f"B-{n}" for n in range(len(labels))]  # any order of these is well formed
    best = max((paths := scores(0, 3)), key=paths.get)
    assert best_tags(logits[0].numpy(), free, (), moves.numpy()) == [free[n] for n in best]


def test_transitions_decide_the_answers_of_a_run_and_of_an_ensemble(crf_run, cnn_run, names_file):
    run = Path(shutil.copytree(crf_run, "silent"))
    labels = baselines.load(run).baseline.labels
    save_file(
        {"crf": torch.tensor([[-100.0 * (tag != "O") for tag in labels]] * len(labels))},
        run / "model" / ADDED,
    )
    for member, finds in ((crf_run, True), (run, False)):
        both = workflows.train(
            "task=ner",
            "baseline=ensemble",
            f"baseline.runs=[{member},{cnn_run}]",
            train_file=names_file,
            run_dir=f"with-{member.name}",
        )
        for system in (member, both):
            found = workflows.predict(run=system, input=names_file).values()
            assert (
                any(span.start for spans in found for span in spans) == finds
            )  # a first word follows no tag


def test_an_ensemble_keeps_a_members_class_and_no_path_and_needs_trust(crf_run, bert, names_file):
    members = f"baseline.runs=[{crf_run},{crf_run}]"
    run = workflows.train("task=ner", "baseline=ensemble", members, train_file=names_file, run_dir="both")
    assert workflows.predict(run=run, input=names_file) == workflows.predict(run=crf_run, input=names_file)
    assert str(bert) not in (run / "model/members.json").read_text()
    with pytest.raises(UserError, match="CrfTagger changes the network, and so has no ONNX form"):
        workflows.export(run=run, output="onnx", format="onnx")
    download = shutil.copytree(run, "download", ignore=shutil.ignore_patterns(*hub.CODE))
    with pytest.raises(UserError, match=r"names crf\.CrfTagger.*trust_run=true"):
        baselines.load(download)


def test_the_guides_crf_learns_on_a_gpu(guide, gpu, ner_settings, names_file):
    with gpu as device:
        run = workflows.train(*ner_settings, CRF, device=device)
    assert workflows.evaluate(run=run, gold=names_file, device="cpu")["scores"]["f1"] > 0.95


def test_onnx_takes_a_changed_loss_and_refuses_a_changed_network(
    guide, crf_run, cnn_settings, names_file, monkeypatch
):
    with pytest.raises(UserError, match="no ONNX form"):
        workflows.export(run=crf_run, output="refused", format="onnx")
    assert not Path("refused").exists()
    native = workflows.export(run=crf_run, output="native")
    assert workflows.predict(run=native, input=names_file) == workflows.predict(run=crf_run, input=names_file)

    target = own_class(monkeypatch, CnnTagger, loss=lambda *given: 2 * CnnTagger.loss(*given))
    run = workflows.train(*cnn_settings, target)
    export = workflows.export(run=run, output="onnx", format="onnx")
    assert workflows.predict(run=export, input=names_file) == workflows.predict(run=run, input=names_file)


def test_a_run_names_the_file_that_it_needs(crf_run, names_file):
    command = [sys.executable, "-m", "baselines", "predict", f"run={crf_run}", f"input={names_file}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "Run from the folder that has crf.py, or add that folder to PYTHONPATH." in done.stderr
    with pytest.raises(UserError, match=r"notebook or a script.*baseline._target_=my_module\.Gone"):
        resolve("__main__.Gone")
    Path("needy.py").write_text("import absent_package")
    with pytest.raises(UserError, match=r"'absent_package'\. Check its name, and what its file imports"):
        resolve("needy.Tagger")


def test_weights_and_a_class_that_do_not_belong_together_are_refused(
    crf_run, ner_run, names_file, monkeypatch
):
    def refused(match, *settings):
        with pytest.raises(UserError, match=match):
            workflows.predict(*settings, input=names_file)

    refused("trained without that change", f"run={ner_run}", CRF)
    refused("trained without that change", "task=ner", CRF, f"baseline.model={ner_run}/model")
    refused("which Own does not build", f"run={crf_run}", own_class(monkeypatch, BertTagger))
    refused(
        "only its own class can run", "task=ner", "baseline=bert_tagger", f"baseline.model={crf_run}/model"
    )
    refused("they differ in .*crf", f"run={crf_run}", own_class(monkeypatch, Changes, BertTagger))
    refused(
        "must return a torch module",
        f"run={crf_run}",
        own_class(monkeypatch, BertTagger, network=lambda _: None),
    )


def test_fine_tuning_adds_a_crf_keeps_it_or_resizes_it(crf_run, ner_run, names_file):
    def crf(name, start, file, *more):
        still = {"max_steps": 1, "learning_rate": 1e-9}
        run = workflows.train(*more, init_from=start, train_file=file, trainer=still, run_dir=name)
        return load_file(run / "model" / ADDED)["crf"]

    learned = load_file(crf_run / "model" / ADDED)["crf"]
    assert torch.allclose(crf("kept", crf_run, names_file), learned, atol=1e-6)
    assert crf("added", ner_run, names_file, CRF).abs().max() < 1e-6 < learned.abs().max()
    one_type = [r | {"spans": [s | {"type": "NAME"} for s in r["spans"]]} for r in tiny.name_records()]
    assert crf("resized", crf_run, tiny.write_jsonl(Path("one.jsonl"), one_type)).shape == (3, 3)


def test_a_wrapped_network_with_a_new_head_loads_as_it_was_trained(ner_settings, names_file, monkeypatch):
    class Recurrent(torch.nn.Module):
        def __init__(self, inner, labels):
            super().__init__()
            self.inner, size = inner, inner.config.hidden_size
            inner.classifier = torch.nn.Linear(size, size)  # under its old name, in another shape
            torch.nn.init.ones_(inner.bert.embeddings.LayerNorm.weight)  # loading must not undo training
            self.lstm, self.head = torch.nn.LSTM(size, size, batch_first=True), torch.nn.Linear(size, labels)

        def forward(self, **inputs):
            outputs = self.inner(**inputs)
            outputs.logits = self.head(self.lstm(outputs.logits)[0])
            return outputs

    def network(self):
        return Recurrent(BertTagger.network(self), len(self.labels))

    run = workflows.train(*ner_settings, own_class(monkeypatch, BertTagger, network=network), *SHORT)
    module = baselines.load(run).baseline.module
    stored = {f"inner.{key}": w for key, w in runs.weights(run).items()} | load_file(run / "model" / ADDED)
    assert all(torch.equal(weight, stored[key]) for key, weight in module.state_dict().items())
    assert (module.inner.bert.embeddings.LayerNorm.weight != 1).any()


def test_a_subclass_is_fine_tuned_by_its_parents_recipe(cnn_settings, names_file, monkeypatch):
    run = workflows.train(*cnn_settings, own_class(monkeypatch, CnnTagger), "trainer.max_steps=1")
    again = configure("train", [f"init_from={run}", f"train_file={names_file}"])
    assert again["trainer"] == configure("train", ["task=ner", "baseline=cnn_tagger"])["trainer"]


def test_a_subclass_is_not_trained_by_another_baselines_recipe(monkeypatch):
    with pytest.raises(UserError, match=r"Add baseline=cnn_tagger\."):
        configure("train", ["task=ner", own_class(monkeypatch, CnnTagger)])


def test_a_trained_run_takes_a_subclass_with_a_setting_of_its_own(guide, ner_run, names_file):
    own = [WEIGHTED, "baseline.outside=0.3", "trainer.max_steps=1"]
    run = workflows.train(*own, init_from=ner_run, train_file=names_file)
    assert baselines.load(run).baseline.outside == 0.3


def test_a_changed_network_gets_the_usual_attention_mask(ner_run, names_file, monkeypatch):
    def network(self):
        network = BertTagger.network(self)
        network.register_forward_pre_hook(lambda _, __, inputs: given.append(inputs), with_kwargs=True)
        return network

    given, target = [], own_class(monkeypatch, BertTagger, network=network)
    run = workflows.train(target, "trainer.max_steps=1", init_from=ner_run, train_file=names_file)
    baselines.load(run)("Чехов")  # a batch with no padding
    assert all(torch.equal(own["attention_mask"], (own["input_ids"] != 0).long()) for own in given)
    assert {bool(own["attention_mask"].all()) for own in given} == {True, False}


def test_a_loss_that_is_not_one_number_is_refused(cnn_settings, monkeypatch):
    with pytest.raises(UserError, match=r"one number.*Return their sum"):
        workflows.train(*cnn_settings, own_class(monkeypatch, CnnTagger, loss=lambda _, logits, __: logits))


def test_resuming_cannot_add_a_setting_of_a_subclass(guide, ner_settings, stop_at):
    stop_at([1])
    with pytest.raises(workflows.Interrupted):
        workflows.train(*ner_settings, WEIGHTED, run_dir="parts")
    for own in ([WEIGHTED, "baseline.outside=0.1"], ["+baseline.outside=0.1"]):
        with pytest.raises(UserError, match="resuming cannot change that"):
            workflows.train(*own, resume="parts")
