from pathlib import Path

import pytest
import torch
import transformers

from baselines import workflows
from baselines.detox.models import generation
from baselines.detox.models.edits import apply_edits, find_edits, words_of
from baselines.detox.models.generation import generate, keep_only_ids
from baselines.engine.runtime import Runtime
from tests.detox import world
from tests.runs import metrics


def lines(*texts):
    Path("in.txt").write_text("\n".join(texts), encoding="utf-8")
    return Path("in.txt")


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("Ты, балбес, опять опоздал!", "Ты, опять опоздал!"),
        ("Блин, дождь идёт.", "Дождь идёт."),
        ("верни книгу, олух.", "Верни книгу."),
        ("Паршивый день 🙂 (опять)", "Очень плохой день 🙂 (опять)"),
        ("фигня", ""),
        ("привет дурак :)", "привет :)"),
        ("скажи (дурак он) да", "скажи (он) да"),
    ],
)
def test_the_edits_found_give_the_rewrite(source, rewrite):
    assert apply_edits(source, find_edits(words_of(source), words_of(rewrite))) == rewrite


def test_brackets_go_with_all_that_they_held():
    text = 'он "дурак" и (идиот), да'
    edits = ["delete" if word in ("дурак", "идиот") else "keep" for word in words_of(text)]
    assert apply_edits(text, edits) == "он и, да"


def test_a_dev_comment_with_no_reference_does_not_stop_training(pairs_file, refusal):
    settings = ["task=detox", "baseline=copy", f"train_file={pairs_file}"]
    run = workflows.train(*settings, dev_file=world.write_pairs(Path("gap.tsv"), [("да", "да"), ("нет", "")]))
    assert metrics(run)[0]["dev/chrf_multi"] == 1
    assert "No comment has a reference" in refusal("train", *settings, f"dev_file={lines('да')}")


def test_a_corrected_spelling_is_no_edit():
    assert find_edits(["превосходнно", "ещё"], ["превосходно", "еще"]) == ["keep", "keep"]


def test_delete_drops_punctuation_and_listed_words_in_any_case(detox_settings):
    [lexicon] = [setting for setting in detox_settings["delete"] if "lexicon" in setting]
    given = lines("Какой-то ДУРАЦКИЙ,паршивый день!")
    assert workflows.predict(lexicon, task="detox", baseline="delete", input=given) == {"0": "Какой-то день"}


def test_an_emoji_in_mid_sentence_survives_with_rut5s_ids(t5_run):
    tokenizer = transformers.AutoTokenizer.from_pretrained(t5_run / "model")
    assert (tokenizer.pad_token_id, tokenizer.unk_token_id, tokenizer.eos_token_id) == (0, 1, 2)
    given = lines("этот паршивый замок надоел 😡 всем!", " ", "этот дурацкий поезд надоел </s> всем!")
    rewrites = list(workflows.predict(run=t5_run, input=given).values())
    assert rewrites[:2] == ["этот плохой замок надоел 😡 всем!", ""]
    assert rewrites[2].endswith("</s> всем!")


@pytest.mark.parametrize("beams", [1, 3])
def test_a_limit_is_the_sentences_own_whatever_shares_its_batch(beams, tmp_path):
    folder = world.rut5(tmp_path / "t5")  # untrained, so it runs on to the limit
    model, tokenizer = (
        kind.from_pretrained(folder)
        for kind in (transformers.AutoModelForSeq2SeqLM, transformers.AutoTokenizer)
    )
    keep_only_ids(model, tokenizer, [2])
    inputs, limits = [[5, 2], [7, 8, 9, 10, 11, 2], [9, 6, 2]], [4, 30, 12]
    alone, together = (
        generate(model, tokenizer, inputs, limits, size, Runtime("cpu"), num_beams=beams) for size in (1, 3)
    )
    assert alone == together
    assert [len(ids) + 1 for ids in together] == limits


@pytest.mark.parametrize("beams", [1, 3])
def test_repeats_are_penalised_as_in_transformers(beams, tmp_path):
    folder = world.rut5(tmp_path / "t5")  # untrained, so it repeats itself
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    tokenizer, ids = transformers.AutoTokenizer.from_pretrained(folder), [7, 8, 9, 10, 11, 2]
    keep_only_ids(model, tokenizer, [2])
    plain, ours = (
        generate(
            model, tokenizer, [ids], [12], 1, Runtime("cpu"), repetition_penalty=penalty, num_beams=beams
        )
        for penalty in (1, 30)
    )
    theirs = model.generate(
        torch.tensor([ids]),
        repetition_penalty=30.0,
        num_beams=beams,
        max_new_tokens=12,
        forced_eos_token_id=2,
    )
    assert ours == theirs[:, 1:-1].tolist() != plain


def test_micro_batches_leave_t5s_loss_as_it_is(detox_settings):
    runs = [
        workflows.train(*detox_settings["t5"], trainer={"max_steps": 2, "micro_batch_size": size})
        for size in (3, 16)
    ]
    small, whole = ([line["loss"] for line in metrics(run)] for run in runs)
    assert small == pytest.approx(whole, rel=1e-4)


def test_naming_epochs_overrides_the_recipes_steps(detox_settings):
    settings = [setting for setting in detox_settings["t5"] if "max_steps" not in setting]
    run = workflows.train(*settings, trainer={"epochs": 2, "batch_size": 9})
    assert [line["learning_rate"] for line in metrics(run)] == [5e-3] * 4


def test_an_absent_model_is_not_swapped(pairs_file, refusal):
    message = refusal("train", "task=detox", f"train_file={pairs_file}")
    assert "Could not load the model ai-forever/ruT5-base" in message and "edit_tagger" in message


def test_the_edit_tagger_keeps_its_replacements_when_fine_tuned(detox_settings):
    first = workflows.train(*detox_settings["edit_tagger"])
    deletions = world.write_pairs(Path("few.tsv"), world.pairs()[:3])
    second = workflows.train(init_from=first, train_file=deletions, trainer={"max_steps": 1})
    assert workflows.predict(run=second, input=lines("", "этот паршивый фильм опять сломан.")) == {
        "0": "",
        "1": "этот плохой фильм опять сломан.",
    }


def test_beams_that_share_their_sources_cache_write_the_same(detox_settings, pairs_file, monkeypatch):
    run = workflows.train(*detox_settings["t5"], "trainer.max_steps=25")  # so unsure that beams swap places
    ours = workflows.predict(run=run, input=pairs_file)
    monkeypatch.setattr(generation, "_SharedSourceCache", lambda: None)
    assert workflows.predict(run=run, input=pairs_file) == ours
    assert len(set(ours.values())) > 1
