import pytest
import torch

from baselines import workflows
from baselines.engine import gradient, runtime
from baselines.engine.tagger.tagging import WordTagger
from baselines.ner.metric import TokenF1
from tests import runs, tiny

ROUNDING = 1e-4  # a single step moves a weight by up to 5e-3


@pytest.fixture(scope="module")
def steady(ner_settings, tmp_path_factory):
    """Settings without dropout, whose masks would differ with the shape of a batch."""
    model = tiny.bert(tmp_path_factory.mktemp("steady"), dropout=0)
    return [*ner_settings, f"baseline.model={model}", "trainer.max_steps=8", "trainer.eval_every_steps=8"]


@pytest.mark.parametrize("size", [1, 3])
def test_micro_batches_change_only_rounding(steady, size):
    whole = workflows.train(*steady)
    assert (
        runs.largest_difference(whole, workflows.train(*steady, f"trainer.micro_batch_size={size}"))
        < ROUNDING
    )
    assert (
        runs.largest_difference(whole, workflows.train(*steady, f"trainer.batch_size={size}")) > 10 * ROUNDING
    )


def limit_memory(monkeypatch, items):
    """Fail on a larger micro-batch in the middle of the backward pass, when some gradients are there."""
    logits = WordTagger._logits

    def run_out(gradient):
        raise torch.OutOfMemoryError

    def limited(self, module, batch, device):
        if len(batch) <= items or not module.training:
            return logits(self, module, batch, device)
        with module.base_model.embeddings.register_forward_hook(
            lambda *io: io[2].register_hook(run_out) and None
        ):
            return logits(self, module, batch, device)

    monkeypatch.setattr(WordTagger, "_logits", limited)


def test_out_of_memory_halves_the_micro_batch_and_keeps_the_batch(steady, monkeypatch, caplog):
    whole = workflows.train(*steady)
    limit_memory(monkeypatch, items=3)
    assert runs.largest_difference(whole, workflows.train(*steady)) < ROUNDING
    assert [message[-2] for message in caplog.messages if "Out of memory" in message] == ["4", "2"]


def test_out_of_memory_on_one_item_is_an_error(steady, monkeypatch, refusal):
    limit_memory(monkeypatch, items=0)
    assert "on a single item" in refusal("train", *steady)


def test_reading_the_numbers_late_as_on_a_gpu_changes_no_record(ner_settings, ner_run, monkeypatch, refusal):
    diverging = [*ner_settings, "trainer.learning_rate=1e30"]
    at_once = refusal("train", *diverging).splitlines()[-1]
    monkeypatch.setitem(runtime.STEPS_BETWEEN_READS, "cpu", 7)
    assert runs.metrics(workflows.train(*ner_settings)) == runs.metrics(ner_run)
    assert refusal("train", *diverging).splitlines()[-1] == at_once


def test_training_only_the_used_rows_is_training_the_table(steady, monkeypatch):
    few = workflows.train(*steady, "trainer.weight_decay=0")
    monkeypatch.setattr(gradient, "UsedRows", lambda table, ids: None)
    assert runs.largest_difference(few, workflows.train(*steady, "trainer.weight_decay=0")) < ROUNDING


def test_skipping_unlabelled_places_in_the_last_layer_changes_only_rounding(steady):
    whole = workflows.train(*steady, "trainer.quick_dropout=false")
    assert runs.largest_difference(whole, workflows.train(*steady)) < ROUNDING


def test_compiled_layers_learn_the_same(steady):
    graphs = []
    with torch.compiler.set_stance(force_backend=lambda graph, inputs: graphs.append(graph) or graph):
        compiled = workflows.train(*steady, "trainer.compile=true")
    assert graphs
    assert runs.largest_difference(compiled, workflows.train(*steady)) < ROUNDING


def test_the_seed_decides_the_weights(ner_settings, ner_run):
    assert runs.weight_bytes(workflows.train(*ner_settings)) == runs.weight_bytes(ner_run)
    assert runs.weight_bytes(workflows.train(*ner_settings, seed=1)) != runs.weight_bytes(ner_run)


def test_each_step_is_logged_and_the_rate_rises_then_falls(ner_run):
    lines = runs.metrics(ner_run)
    rates = [line["learning_rate"] for line in lines]
    assert [line["step"] for line in lines] == list(range(1, 61))
    assert rates[:6] == pytest.approx([5e-3 * step / 6 for step in range(1, 7)])
    assert rates[5:] == sorted(set(rates[5:]), reverse=True)
    assert rates[-1] > 0
    assert lines[-1]["loss"] < lines[0]["loss"] / 10
    assert lines[-1]["dev/f1"] > 0.95


def test_the_run_records_how_it_was_made(ner_run):
    record = runs.record(ner_run)
    assert (record["format_version"], record["status"], record["step"]) == (1, "finished", 60)
    assert (record["device"]["type"], record["device"]["precision"]) == ("cpu", "fp32")
    assert record["versions"]["torch"]
    assert len(record["data"]["train"]) == 64
    assert record["cost"]["seconds"] > 0


def test_the_best_model_is_kept_and_patience_ends_training(ner_settings, monkeypatch):
    def train(scores, patience):
        scores = iter(scores)
        monkeypatch.setattr(TokenF1, "scores_gold", False)
        monkeypatch.setattr(TokenF1, "summarize", lambda self, rows: {"span_f1": next(scores)})
        return workflows.train(*ner_settings, trainer={"eval_every_steps": 2, "patience": patience})

    run = train([0.1, 0.5, 0.4, 0.3, 0.9], patience=2)
    assert (runs.record(run)["best_step"], runs.record(run)["step"]) == (4, 8)
    assert runs.record(run)["dev"]["scores"] == {"span_f1": 0.5}
    assert runs.weight_bytes(run) == runs.weight_bytes(train([0.1, 0.5, 0.0], patience=1))
    assert runs.weight_bytes(run) != runs.weight_bytes(train([0.1, 0.2, 0.5, 0.0], patience=1))


def test_clipping_limits_a_step(steady):
    clipped = workflows.train(*steady, "trainer.max_grad_norm=1e-12")  # far below Adam's epsilon
    still = workflows.train(*steady, "trainer.learning_rate=0")
    assert (
        runs.largest_difference(clipped, still)
        < 1e-3
        < runs.largest_difference(workflows.train(*steady), still)
    )


def test_divergence_is_an_error(ner_settings, refusal, tmp_path):
    message = refusal("train", *ner_settings, "trainer.learning_rate=1e30", "run_dir=run")
    assert f"at step {len(runs.metrics(tmp_path / 'run')) + 1}. Try a lower trainer.learning_rate" in message
    assert runs.record(tmp_path / "run")["status"] == "failed"


def test_without_dev_data_every_seed_holds_out_the_same_part(ner_settings):
    def held_out(seed):
        run = workflows.train(
            *ner_settings, dev_file=None, seed=seed, trainer={"dev_fraction": 0.25, "max_steps": 1}
        )
        return [row["unit"] for row in tiny.read_jsonl(next(run.glob("eval/*-heldout/rows.jsonl")))]

    assert len(held_out(0)) == 4
    assert held_out(0) == held_out(1)


def test_with_nothing_held_out_the_last_model_is_kept(ner_settings):
    trainer = {"dev_fraction": 0, "eval_every_steps": None}
    record = runs.record(workflows.train(*ner_settings, dev_file=None, trainer=trainer))
    assert (record["best_step"], record["dev"]) == (60, None)
