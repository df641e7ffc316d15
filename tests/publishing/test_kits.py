"""What participants are handed: nothing in it but the inputs themselves may tell the gold."""

import csv
import json
import random
import shutil
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.publishing.competition import codabench
from baselines.wsi.task import WsiTask
from tests import tiny
from tests.publishing.test_bundle import id_map, members, zipped

TASKS = ["ner", "wsi", "linking", "detox", "segmentation", "parsing", "similarity"]
ANSWERS = ("Alpha", "Omega")


@pytest.fixture(autouse=True)
def quick_bundles(monkeypatch):
    """Most of a bundle's time goes on its logo and on the copy of our code, which no kit has."""

    def settings_alone(folder, command):
        (folder / "settings.json").write_text(json.dumps({"task": command.config["task"], "metric": None}))

    monkeypatch.setattr(codabench, "_write_logo", lambda *_: None)
    monkeypatch.setattr(codabench, "_write_program", settings_alone)


def task_of(name):
    return build(configure("predict", [], {"task": name})["task"])


def sorted_items(size=120, seed=0):
    """Give made-up words, each with an answer that the word does not tell, sorted by the answers."""
    words = random.Random(0)
    names = ["".join(words.choices("bcdfghklmnprstvz", k=9)) for _ in range(size)]
    return [(name, 2 * n // size) for n, name in enumerate(random.Random(seed).sample(names, size))]


def write_gold(task, items):
    """The answer is in the file's name, and in each id and comment that the format has."""

    def entry(number, name, label):
        answer, id = ANSWERS[label], f"{ANSWERS[label]}_{number}"
        ids, text = {"id": id, "doc_id": f"doc-{id}"}, f"{name} is here."
        if task == "parsing":
            rows = f"1\t{name}\t{answer}\t{answer.upper()}\t_\t_\t0\troot\t_\tNote={answer}\n"
            return f"# sent_id = {id}\n# note = {answer}\n# text = {name}\n{rows}\n"
        mentions = [  # listed by their entities
            {"id": f"{answer}-a", "start": 0, "stop": 9, "entity": answer},
            {"id": f"{answer}-b", "start": 13, "stop": 17, "entity": "Middle"},
        ]
        word, tokens = "bcdf"[ord(name[0]) % 4], [name, "is", "here", "."]
        record = {
            "ner": {"text": text, "spans": [[0, 9, answer]]},
            "wsi": {"context_id": id, "word": word, "context": text, "gold_sense_id": answer},
            "linking": {"text": text, "mentions": sorted(mentions, key=lambda mention: mention["entity"])},
            "detox": {"toxic_comment": text, "neutral_comment1": f"{name} {answer}"},
            "segmentation": {"text": text, "tokens": [tokens[:1], tokens[1:]] if label else [tokens]},
            "similarity": {"word1": name[0], "word2": name, "sim": label},
        }[task]
        return json.dumps(ids | record) + "\n"

    file = Path(f"{ANSWERS[0]}-first.{'conllu' if task == 'parsing' else 'jsonl'}")
    file.write_text("".join(entry(number, *item) for number, item in enumerate(items)))
    return file


def kits_of(task, gold, **settings):
    """Give each phase's files, with the sample submission unzipped."""
    files = members(workflows.bundle(task=task, gold=gold, **settings).read_bytes())
    kits = [members(files[name]) for name in sorted(files, reverse=True) if name.endswith("kit.zip")]
    return [members(kit.pop("submission.zip")) | kit for kit in kits]


def answers_in_order(content, items):
    text = content.decode()
    return [label for _, label in sorted((text.index(name), label) for name, label in items if name in text)]


def assert_no_pattern(labels):
    """A sorted file has one change of label, and an alternating one has all. Chance gives half."""
    changes = sum(first != second for first, second in pairwise(labels))
    assert abs(changes - len(labels) / 2) < 1.5 * len(labels) ** 0.5  # three standard deviations


@pytest.mark.parametrize("task", TASKS)
def test_no_id_order_comment_or_file_name_in_a_kit_tells_the_gold(task):
    kits = kits_of(task, write_gold(task, items := sorted_items()), private_fraction=0.5)
    for kit in kits:
        shown = " ".join([*kit, *(content.decode() for content in kit.values())]).lower()
        assert not any(answer.lower() in shown for answer in ANSWERS)
        assert_no_pattern(answers_in_order(kit[f"inputs.{task_of(task).examples_suffix}"], items))
    # The same inputs with other answers, and so with other ids and in another order, give the same bytes.
    other = write_gold(task, sorted_items(seed=1))
    assert kits_of(task, other, private_fraction=0.5, output="other.zip") == kits


@pytest.mark.parametrize("task", TASKS)
def test_splits_have_ids_and_an_order_that_depend_on_the_inputs_alone(task):
    suffix, written = task_of(task).examples_suffix, []
    for seed in (0, 1):
        gold = write_gold(task, sorted_items(seed=seed))
        workflows.inspect(task=task, gold=gold, split_dir=f"data{seed}", dev_share=0, test_share=0.5)
        written.append(Path(f"data{seed}/test-inputs.{suffix}").read_bytes())
    assert written[0] == written[1]
    assert not any(answer.encode() in written[0] for answer in ANSWERS)
    assert_no_pattern(answers_in_order(written[0], sorted_items()))
    [kit] = kits_of(task, f"data0/test.{suffix}")
    assert kit[f"inputs.{suffix}"] == written[0]


@pytest.mark.parametrize("task", TASKS)
def test_a_corrected_label_keeps_the_ids_and_reaches_the_board(task):
    reader, items = task_of(task), sorted_items(16)
    items[3:3] = [items[3]]  # an input that comes twice
    before = kits_of(task, write_gold(task, items))
    kept = reader.read_examples(Path(f"competition-reference/public.{reader.examples_suffix}"))
    Path("teams").mkdir()
    reader.write_predictions(Path(f"teams/a.{reader.formats[0]}"), kept, kept.gold, reader.formats[0])

    def scores(**settings):
        return workflows.leaderboard("teams", **settings).rankings["all"].standings[0].scores

    perfect = scores(bundle="competition.zip")
    assert scores(bundle="competition.zip", gold=write_gold(task, items)) == perfect
    items[0] = (items[0][0], 1)
    corrected = scores(bundle="competition.zip", gold=(gold := write_gold(task, items)))
    assert kits_of(task, gold) == before
    assert scores(bundle="competition.zip") == corrected != perfect
    assert [path.name for path in Path().glob("*.zip")] == ["competition.zip"]


def test_equal_inputs_do_not_come_in_the_order_of_their_gold():
    items = [(name, label) for label in (0, 1) for name, _ in sorted_items(100)]
    kits_of("ner", write_gold("ner", items))
    firsts = {}
    for record in tiny.read_jsonl(Path("competition-reference/public.jsonl")):
        firsts.setdefault(record["text"], record["spans"][0]["type"])
    assert 35 <= list(firsts.values()).count(ANSWERS[0]) <= 65
    numbers = [(id, original.split("_")[1]) for _, id, original in id_map()]
    kits_of("ner", write_gold("ner", [(items[0][0], 1), *items[1:]]))
    assert [(id, original.split("_")[1]) for _, id, original in id_map()] == numbers


def test_a_withdrawn_input_leaves_the_others_as_they_were_and_the_earlier_bundle_is_kept(caplog):
    kits_of("ner", write_gold("ner", items := sorted_items(40)), private_fraction=0.5)
    earlier, places = Path("competition.zip").read_bytes(), {row[:2] for row in id_map()}
    kits_of("ner", write_gold("ner", items[1:]), private_fraction=0.5)
    assert len({row[:2] for row in id_map()} - places) <= 1  # the share may move one
    [kept] = Path().glob("competition-*.zip")
    assert kept.read_bytes() == earlier
    assert kept.name in caplog.text


def test_a_bundle_has_a_version_and_one_with_the_organisers_ids_is_not_replaced(refusal):
    gold = write_gold("ner", sorted_items(4))
    files = members(workflows.bundle(task="ner", gold=gold).read_bytes())
    assert json.loads(files.pop("bundle.json"))["format_version"] == 1
    Path("later.zip").write_bytes(zipped(files | {"bundle.json": '{"format_version": 2}'}))
    assert "format version 2" in refusal("leaderboard", ".", "bundle=later.zip")
    old = zipped(files | {"public_starting_kit.zip": zipped({"inputs.jsonl": gold.read_text()})})
    Path("old.zip").write_bytes(old)
    assert "its ids would change" in refusal("bundle", "task=ner", f"gold={gold}", "output=old.zip")
    assert Path("old.zip").read_bytes() == old


def test_lines_in_the_kits_order_are_not_scored_in_the_organisers(refusal):
    gold = write_gold("detox", items := sorted_items(10))
    [kit], labels = kits_of("detox", gold), dict(items)
    names = [json.loads(line)["toxic_comment"].split()[0] for line in kit["inputs.jsonl"].splitlines()]
    Path("teams").mkdir()
    Path("teams/a.txt").write_text("".join(f"{name} {ANSWERS[labels[name]]}\n" for name in names))
    settings = ["task=detox", "metrics=chrf", f"gold={gold}"]
    assert "with bundle=" in refusal("leaderboard", "teams", *settings)
    assert "competition-reference" in refusal("evaluate", *settings, "predictions=teams/a.txt")

    kept = [*settings[:2], "gold=competition-reference/public.jsonl"]
    perfect = workflows.evaluate(*settings, predictions=gold)["scores"]  # a file with ids
    assert workflows.evaluate(*kept, predictions="teams/a.txt")["scores"] == perfect
    for own in (kept, [*settings, "bundle=competition.zip"]):
        assert workflows.leaderboard("teams", *own).rankings["all"].standings[0].scores == perfect


def test_lines_in_a_splits_order_are_not_scored_in_the_organisers(refusal):
    gold = write_gold("detox", items := sorted_items(10))
    workflows.inspect(task="detox", gold=gold, split_dir="data", dev_share=0, test_share=1)
    names = [row["toxic_comment"].split()[0] for row in tiny.read_jsonl(Path("data/test-inputs.jsonl"))]
    Path("teams").mkdir()
    Path("teams/a.txt").write_text("".join(f"{name} {ANSWERS[dict(items)[name]]}\n" for name in names))
    settings = ["task=detox", "metrics=chrf"]
    for verb in (["leaderboard", "teams"], ["evaluate", "predictions=teams/a.txt"]):
        assert "data has this gold" in refusal(*verb, *settings, f"gold={gold}")
    board = workflows.leaderboard("teams", *settings, gold="data/test.jsonl", private_fraction=0.5)
    assert board.rankings["private"].standings[0].scores["chrf_multi"] == 1


def test_the_sentences_of_a_document_keep_their_order():
    blocks = write_gold("parsing", items := sorted_items(30)).read_text().split("\n\n")
    opened = (f"# newdoc id = {ANSWERS[0]}{n}\n" * (n % 5 == 0) + block for n, block in enumerate(blocks))
    Path("gold.conllu").write_text("\n\n".join(opened))
    [kit] = kits_of("parsing", "gold.conllu")
    order = answers_in_order(kit["inputs.conllu"], [(name, n) for n, (name, _) in enumerate(items)])
    assert order == [start + n for start in order[::5] for n in range(5)] != sorted(order)
    comments = {line.split()[1] for line in kit["inputs.conllu"].splitlines() if line.startswith(b"#")}
    assert comments == {b"sent_id", b"text"}


def test_inputs_are_written_without_the_annotators_comments():
    workflows.inspect(task="parsing", gold=write_gold("parsing", sorted_items(2)), inputs_output="a.conllu")
    comments = [line.split()[1] for line in Path("a.conllu").read_text().splitlines() if line.startswith("#")]
    assert comments == ["sent_id", "text"] * 2


def conllu_of(*sentences):
    """A sentence is its tokens, and its text or None."""
    return "".join(
        f"# text = {text}\n" * bool(text)
        + "".join(f"{n}\t{form}" + "\t_" * 8 + "\n" for n, form in enumerate(tokens.split(), start=1))
        + "\n"
        for tokens, text in sentences
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("no-text.conllu", conllu_of(("Да , так .", None), ("Нет !", None))),
        ("joined.conllu", conllu_of(("Да , так .", "Да , так ."), ("Нет !", "Нет !"))),
        ("half.conllu", conllu_of(("Да , так .", "Да, так."), ("Нет .", None))),
        ("chinese.jsonl", '{"text": "我们 走 吧", "tokens": [["我们", "走", "吧"]]}'),
    ],
)
def test_a_text_that_is_made_of_the_gold_tokens_is_not_handed_out(name, content, refusal):
    Path(name).write_text(content, encoding="utf-8")
    for verb in (["bundle"], ["inspect", "split_dir=data", "dev_share=0", "test_share=1"]):
        message = refusal(*verb, "task=segmentation", f"gold={name}")
        assert f"{name}: The texts are the gold's tokens" in message
        assert "raw text" in message


UNSPACED = [f"今天第{n}次下雨了{'…。'[n % 2]}" for n in range(12)]


def test_a_split_keeps_the_gaps_of_the_raw_text():
    tiny.write_jsonl(Path("g.jsonl"), [{"text": "".join(UNSPACED), "sentences": UNSPACED}])
    workflows.inspect(
        task="segmentation", gold="g.jsonl", split_dir="data", dev_share=0, test_share=0.5, near=None
    )
    [record] = tiny.read_jsonl(Path("data/test.jsonl"))
    assert record["text"] == "".join(record["sentences"]) and "…" in record["text"][:-1]


def test_a_text_whose_gaps_show_its_sentences_is_not_handed_out(refusal):
    lines = [f"Поезд {n} опоздал." for n in range(5)]
    tiny.write_jsonl(Path("lines.jsonl"), [{"text": "\n".join(lines), "sentences": lines}])
    Path("unspaced.txt").write_text("\n".join(UNSPACED), encoding="utf-8")
    for name in ("lines.jsonl", "unspaced.txt"):
        assert "show where the gold's sentences end" in refusal("bundle", "task=segmentation", f"gold={name}")
    paragraphs = "\n".join([" ".join(lines)] * 5)
    tiny.write_jsonl(Path("raw.jsonl"), [{"text": paragraphs, "sentences": lines * 5}])
    assert kits_of("segmentation", "raw.jsonl")


def test_raw_text_may_have_a_stray_space_or_no_tokens():
    sentences = [("Да , так .", "Да, так.")] * 9 + [("Ну , нет", "Ну , нет"), ("Вот и всё", "Вот и всё")]
    Path("raw.conllu").write_text(conllu_of(*sentences), encoding="utf-8")
    Path("lines.txt").write_text("Да , так .\nНет .\n", encoding="utf-8")
    assert all(kits_of("segmentation", name) for name in ("raw.conllu", "lines.txt"))


def test_a_task_may_give_its_own_ids_and_order(monkeypatch):
    def shuffled(self, examples):
        return self.joined([examples.select(examples.inputs[::-1])])

    monkeypatch.setattr(WsiTask, "shuffled", shuffled)
    kits_of("wsi", gold := write_gold("wsi", sorted_items(4)))
    workflows.inspect(task="wsi", gold=gold, split_dir="data", dev_share=0, test_share=1)
    wanted = [[f"1:{id}", id] for id in ("Omega_3", "Omega_2", "Alpha_1", "Alpha_0")]
    for folder in ("competition-reference", "data"):
        assert [row[1:] for row in csv.reader(Path(folder, "ids.csv").read_text().splitlines()[1:])] == wanted


@pytest.mark.slow
def test_a_run_that_may_have_learned_the_gold_makes_no_sample_submission(ner_run, refusal):
    known = [record | {"id": f"test-{n}"} for n, record in enumerate(tiny.name_records()[3:9])]
    settings = ["bundle", f"gold={tiny.write_jsonl(Path('private.jsonl'), known)}"]
    export = workflows.export(run=ner_run, output="export")
    assert "give the gold away" in refusal(
        *settings, "task=ner", "baseline=bert_tagger", f"baseline.model={export}"
    )
    (shutil.copytree(ner_run, Path("old")) / "seen.json").unlink()
    child = workflows.train("trainer.max_steps=1", init_from="old", dataset="sample")
    for run in ("old", child):
        assert "has no record of" in refusal(*settings, f"run={run}")


def test_codabench_is_told_which_submission_counts_and_how_many_are_allowed():
    def rules(**settings):
        data = {"dataset": "sample", "private_fraction": 0.5, "start": "2027-03-01"}
        with zipfile.ZipFile(workflows.bundle(task="wsi", **data, **settings)) as bundle:
            return yaml.safe_load(bundle.read("competition.yaml")), bundle.read("overview.md").decode()

    competition, page = rules(end="2027-04-02")
    assert competition["leaderboards"][0]["submission_rule"] == "Force_Last"
    assert [phase["max_submissions"] for phase in competition["phases"]] == [150, 10]
    assert all(words in page for words in ("last scored submission", "| 5 | 150 |", "| 5 | 10 |"))
    competition, page = rules(submissions_per_phase=3)
    assert [phase["max_submissions"] for phase in competition["phases"]] == [3, 3]
