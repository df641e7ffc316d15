import json
import shutil
from itertools import chain
from pathlib import Path

import pytest
import torch

from baselines import workflows
from baselines.detox.models.edits import apply_edits, find_edits, words_of
from baselines.detox.models.filler import Filler
from baselines.detox.models.gaps import Gapped, filling, find_gaps, with_fillings
from baselines.engine.runtime import Runtime
from tests.detox import world

# What replaces «паршивый» depends on the next word. The tagger knows only «плохой».
NOUNS = {"поезд": "плохой", "замок": "давно надоел", "фильм": ""}


def rewrite(run, *texts, **settings):
    Path("in.txt").write_text("\n".join(texts), encoding="utf-8")
    return list(workflows.predict(run=run, input="in.txt", baseline=settings).values())


@pytest.fixture(scope="module")
def run(tmp_path_factory, filler_settings):
    pairs = [
        (f"этот паршивый {noun} {ending}", " ".join(filter(None, ["этот", polite, noun, ending])))
        for noun, polite in NOUNS.items()
        for ending in world.ENDINGS[::2]
    ]
    file = world.write_pairs(tmp_path_factory.mktemp("data") / "pairs.tsv", pairs)
    settings = {"train_file": file, "dev_file": file, "trainer": {"max_steps": 200}}
    others = [s for s in filler_settings if not s.startswith(("train_file", "trainer.max_steps"))]
    return workflows.train(*others, **settings, run_dir=tmp_path_factory.mktemp("filler"))


@pytest.mark.parametrize(
    ("source", "reference", "fillings"),
    [
        ("Не зови, ненавижу дождь", "Не зови, не люблю дождь", ["не люблю"]),
        ("Блин, этот тупой балбес опоздал", "Этот человек опоздал", ["", "человек"]),
        ("Он «тупой балбес» и всё", "Он «человек» и всё", ["человек"]),
        ("Всё хорошо!!!", "Всё хорошо", []),
    ],
)
def test_the_fillings_of_the_gaps_give_the_reference(source, reference, fillings):
    edits = find_edits(words_of(source), words_of(reference), in_full=True)
    gaps = find_gaps(words_of(source), edits).gaps
    assert [filling(gap, edits) for gap in gaps] == fillings
    assert apply_edits(source, with_fillings(edits, gaps, fillings)) == reference


def test_a_filling_depends_on_its_sentence(run):
    texts = [f"этот паршивый {noun} опять сломан." for noun in NOUNS]
    assert rewrite(run, "", *texts) == [
        "",
        "этот плохой поезд опять сломан.",
        "этот давно надоел замок опять сломан.",
        "этот фильм опять сломан.",
    ]
    assert rewrite(run, texts[0], fill_above=1) == ["этот поезд опять сломан."]


def test_a_shouted_comment_is_rewritten_as_a_calm_one(run):
    shouted = "ЭТОТ ПАРШИВЫЙ ПОЕЗД ОПЯТЬ СЛОМАН."
    assert rewrite(run, shouted) == rewrite(run, shouted.capitalize(), truecase=False)
    assert "ОПЯТЬ СЛОМАН" in rewrite(run, shouted, truecase=False)[0]


def test_fine_tuning_adds_to_the_spellings_of_names(run):
    for name in ("МЧС", "Тверь"):
        pairs = [(f"этот паршивый поезд {name}", f"этот плохой поезд {name}")] * 3
        few = world.write_pairs(Path("few.tsv"), pairs)
        run = workflows.train(init_from=run, train_file=few, dev_file=few, trainer={"max_steps": 1})
    assert rewrite(run, "ПОЕЗД МЧС, ТВЕРЬ", edit_above=1) == ["Поезд МЧС, Тверь"]


def test_the_filler_learns_from_truecased_comments(run, monkeypatch):
    seen = []
    monkeypatch.setattr(Filler, "prepare", lambda self, texts, fillings: seen.extend(texts))
    few = world.write_pairs(Path("few.tsv"), [("ЭТОТ ПАРШИВЫЙ ПОЕЗД", "этот плохой поезд")])
    workflows.train(init_from=run, train_file=few, dev_file=few, trainer={"max_steps": 1})
    assert [text.tokens for text in seen] == [["Этот", "паршивый", "поезд"]]


def test_a_run_that_lacks_the_setting_keeps_capitals(run):
    old = Path(shutil.copytree(run, "old"))
    (old / "model/spellings.json").unlink()
    config = old / "config.yaml"
    config.write_text(config.read_text("utf-8").replace("  truecase: true\n", ""), "utf-8")
    assert rewrite(old, "ПОЕЗД ОПЯТЬ СЛОМАН", edit_above=1) == ["ПОЕЗД ОПЯТЬ СЛОМАН"]


def test_every_gap_of_a_long_comment_is_filled_whatever_the_batch(run):
    filler, tokens = Filler.load(run / "model/filler"), words_of("этот паршивый поезд опять сломан." * 60)
    texts = [Gapped(tokens[:length], [range(n, n + 1) for n in range(1, length, 6)]) for length in (360, 6)]
    alone, together = (filler.fill(texts, Runtime("cpu"), size) for size in (1, 32))
    assert [len(found) for found in alone] == [60, 1]
    for one, other in zip(chain(*alone), chain(*together), strict=True):
        assert one.words == other.words != ""
        assert one.probability == pytest.approx(other.probability, abs=1e-4)


def test_a_filling_does_not_start_in_the_middle_of_a_word(run, monkeypatch):
    filler = Filler.load(run / "model/filler")
    vocabulary = filler._tokenizer.get_vocab()
    ending = next(id for subword, id in vocabulary.items() if subword.startswith("##"))
    filler._choices[1:] = [ending, vocabulary["плохой"]]
    slots = iter(torch.tensor([[[0.0, 9, 5]], [[9, 0, 0]]]))  # the ending is likeliest, and then the end
    monkeypatch.setattr(filler, "_logits", lambda *_: next(slots))
    [[found]] = filler.fill([Gapped(["этот", "паршивый"], [range(1, 2)])], Runtime("cpu"), 1)
    assert found.words == "плохой"


def test_fine_tuning_keeps_the_subwords_that_it_could_write(run):
    few = world.write_pairs(Path("few.tsv"), [("этот паршивый поезд", "этот сломан поезд")] * 3)
    tuned = workflows.train(init_from=run, train_file=few, dev_file=few, trainer={"max_steps": 1})
    before, after = (
        set(json.loads((folder / "model/filler/choices.json").read_text())["subwords"])
        for folder in (run, tuned)
    )
    assert before < after


def test_a_later_format_is_refused(run, refusal):
    file = Path(shutil.copytree(run, "copy"), "model/filler/choices.json")
    file.write_text('{"format_version": 2}')
    Path("in.txt").write_text("да")
    assert "Upgrade" in refusal("predict", "run=copy", "input=in.txt")


def test_what_cannot_work_is_refused(filler_settings, run, detox_encoder, refusal):
    def message(change):
        kept = [s for s in filler_settings if s.partition("=")[0] != change.partition("=")[0]]
        return refusal("train", *kept, change)

    assert "needs a trained tagger" in message("baseline.tagger=null")
    assert "Name a run of baseline=edit_tagger" in message(f"baseline.tagger={run}")
    assert "lacks weights" in message(f"baseline.model={detox_encoder}")
    same = world.write_pairs(Path("same.tsv"), [(text, text) for text, _ in world.pairs()])
    assert "No reference deletes or replaces" in message(f"train_file={same}")
    deletions = world.write_pairs(Path("deletions.tsv"), world.pairs()[:9])
    assert "only delete words" in message(f"train_file={deletions}")


def test_an_export_takes_no_other_tagger(run, edit_tagger_run, refusal):
    Path("in.txt").write_text("да")
    exported = workflows.export(run=run, output="exported")
    assert "Leave that out" in refusal(
        "predict", f"run={exported}", f"baseline.tagger={edit_tagger_run}", "input=in.txt"
    )
