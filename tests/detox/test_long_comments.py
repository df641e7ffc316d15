"""No baseline loses a part of a comment, or leaves it unread."""

from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import baselines
from baselines import workflows
from baselines.detox.comments import Comment
from baselines.detox.models import prompted_lm, t5
from baselines.detox.models.long_pairs import split_pair
from baselines.detox.models.pieces import rewrite_in_pieces, split
from baselines.detox.models.unknown_pieces import Encoded, Unknown, restored
from tests.detox import world

PAIRS = [pair for pair in world.pairs() if pair[0].endswith(".")] * 20
RUDE, POLITE = ("\n".join(side) for side in zip(*PAIRS, strict=True))


def within(size):
    return lambda text: len(text) <= size


def rewritten(text, size, write):
    return rewrite_in_pieces([Comment("0", text)], within(size), lambda texts: list(map(write, texts)))["0"]


@pytest.fixture
def language_model(detox_settings):
    return [setting for setting in detox_settings["prompted_lm"] if "train_file" not in setting]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        (" Раз. Два. ", ["Раз. Два."]),
        ("Раз. Два.  Т. е. три!\n\nпять", ["Раз.", "Два.", "Т. е. три!", "пять"]),
        ("раз, два три пять", ["раз,", "два три пять"]),
        ("один два три четыре", ["один два", "три четыре"]),
        ("а" * 14, ["а" * 7] * 2),
        (" \n", []),
    ],
)
def test_a_comment_is_cut_at_sentences_then_clauses_words_and_letters(text, pieces):
    assert [text[piece] for piece in split(text, within(12))] == pieces


def test_the_whitespace_between_pieces_is_kept():
    assert rewritten("Раз.  Два.\tДурак! Три", 8, lambda text: text.upper() * (text != "Дурак!")) == (
        "РАЗ.  ДВА. ТРИ"
    )


def test_a_rewrite_that_runs_into_its_limit_is_tried_again_in_smaller_pieces(caplog):
    assert rewritten("Раз два. Три", 99, lambda text: None if " " in text else text.upper()) == "РАЗ ДВА. ТРИ"
    assert not caplog.text
    assert (
        rewritten("Раз два. Три", 99, lambda text: None if "два" in text else text.upper()) == "РАЗ два. ТРИ"
    )
    assert "1 comments keep such words: '0'" in caplog.text


def test_a_model_that_never_stops_loses_no_text(tmp_path):
    model = baselines.load("task=detox", "baseline=t5", f"baseline.model={world.rut5(tmp_path / 't5')}")
    assert model(PAIRS[0][0]) == PAIRS[0][0]


def test_t5_and_the_language_model_rewrite_all_of_a_long_comment(t5_run, language_model):
    for model in (baselines.load(t5_run), baselines.load(*language_model)):
        assert model(RUDE) == POLITE.replace("\n", " ")


def test_the_taggers_keep_or_edit_every_word_of_a_long_comment(edit_tagger_run, filler_settings):
    text = f"{RUDE} {'я' * 3000}"
    for run in (edit_tagger_run, workflows.train(*filler_settings, "trainer.max_steps=1")):
        never, always = (baselines.load(run, baseline={"edit_above": above})(text) for above in (1, 0))
        assert never.split() == text.split()
        assert "сломан" not in always


def test_a_language_model_gets_each_records_prompt_and_a_comment_on_one_line(language_model):
    [folder] = [setting.partition("=")[2] for setting in language_model if ".model" in setting]
    (baseline := prompted_lm.PromptedLm(model=folder)).load(Path(folder))
    comments = [Comment("0", "раз\nдва", "а {toxic_comment}"), Comment("1", "{раз}", "б {toxic_comment}")]
    prompts = [request["prompt"] for request in baseline.requests(comments)]
    assert prompts == [f"<|user|>{text}<|end|><|assistant|>" for text in ("а раз два", "б {раз}")]
    [request] = baseline.requests([Comment("0", "shut up")])  # as a run of the first format asked
    assert "Комментарий: shut up" in request["prompt"]


def test_a_prompt_that_fills_the_context_is_refused(language_model, pairs_file, refusal):
    prompt = f"baseline.prompt={'замок ' * 300}{{toxic_comment}}"
    assert "leaves no room" in refusal("predict", *language_model, prompt, f"input={pairs_file}")


def test_a_reference_is_cut_where_its_comment_is():
    pairs = split_pair(
        "Эй, олух, стой. Дурак! Верни чёртову книгу.", "Эй, стой. Отдай мою книгу.", within(25)
    )
    assert list(pairs) == [
        ("Эй, олух, стой.", "Эй, стой."),
        ("Дурак!", ""),
        ("Верни чёртову книгу.", "Отдай мою книгу."),
    ]
    assert list(split_pair("абвгде", "Абвгде", within(3))) == [("абв", "Абв"), ("где", "где")]


def test_t5_learns_from_all_of_a_long_pair(detox_settings, monkeypatch, refusal):
    lengths, learner = [], t5.GradientLearner
    monkeypatch.setattr(t5, "GradientLearner", lambda *given: lengths.append(given[2]) or learner(*given))
    settings = [s for s in detox_settings["t5"] if not s.startswith(("train_file", "trainer."))]
    settings += ["trainer.max_steps=1", "trainer.dev_fraction=0"]
    for rows in (PAIRS, [(f'"{RUDE}"', f'"{POLITE}"')]):
        workflows.train(*settings, train_file=world.write_pairs(Path("pairs.tsv"), rows))
    assert lengths[0] == lengths[1]
    world.write_pairs(Path("pairs.tsv"), [("замок", f'"{POLITE}"')])
    assert "far more than its comment" in refusal("train", *settings, "train_file=pairs.tsv")


@pytest.mark.parametrize(
    ("output", "ids", "texts"),
    [
        ([5, 3, 1, 7, 1, 6], [5, 3, 1, 7, 1, 6], "Щ😡"),
        ([5, 7, 6], [5, 3, 1, 7, 1, 6], "Щ😡"),
        ([5, 7, 1, 6], [5, 3, 1, 7, 1, 6], "Щ😡"),
        ([5, 6], [5, 1, 6], "😡"),  # the letter goes with its word
    ],
)
def test_what_the_vocabulary_lacks_comes_back_even_if_the_model_drops_it(output, ids, texts):
    source = Encoded([5, 3, 1, 7, 1, 6, 2], {2: Unknown.at("а Щи", 2, 3), 4: Unknown.at("и😡", 1, 2)})
    assert restored(source, output, unknown=1, space=3) == (ids, list(texts))


def test_t5_keeps_what_its_vocabulary_lacks(t5_run):
    assert baselines.load(t5_run)("этот дурацкий замок опять сломан. Я") == "этот замок опять сломан. Я"


def test_the_organisers_model_answers_with_no_run_or_names_the_choices(t5_run, tmp_path, pairs_file, refusal):
    """Like theirs, this folder has a sentencepiece file, and its config names another end."""
    folder = world.rut5(tmp_path / "finished")
    (folder / "model.safetensors").unlink()
    torch.save(load_file(t5_run / "model/model.safetensors"), folder / "pytorch_model.bin")
    settings = ["experiment=detox-rut5-finished", f"input={pairs_file}"]
    rewrites = workflows.predict(*settings, f"baseline.model={folder}")
    assert rewrites == workflows.predict(run=t5_run, input=pairs_file)
    message = refusal("predict", *settings)
    assert "Could not load the model s-nlp/ruT5-base-detox" in message and "baseline=delete" in message
