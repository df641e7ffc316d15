"""`inspect`: its figures, its warnings, and the files that it writes."""

import csv
import json
import random
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.core.interfaces import Examples
from baselines.publishing.inspection import leaks, near
from baselines.publishing.inspection.duplicates import Texts
from benchmarks import inspection as simulation
from tests import tiny
from tests.runs import ROOT

TASKS = ["ner", "wsi", "linking", "detox", "segmentation", "parsing", "similarity"]
LONG = "Чехов приехал в Ялту осенью и прожил в белом доме над морем несколько лет."


def task_of(name):
    return build(configure("predict", [], {"task": name})["task"])


def sample(name):
    return next((ROOT / "baselines" / name / "sample").glob("train.*"))


def documents(file, texts, types="P"):
    records = [
        {"id": f"{Path(file).stem}{n}", "text": text, "spans": [[0, 5, types[n % len(types)]]]}
        for n, text in enumerate(texts)
    ]
    return tiny.write_jsonl(Path(file), records)


def table(file, *rows):
    Path(file).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return file


def test_the_figures_of_two_files(command):
    train = ["Чехов спал.", LONG, "чехов  спал", "Чехов спал.", LONG.replace("осенью", "зимой")]
    documents("train.jsonl", train, "PPPLP")
    documents("test.jsonl", ["Бунин писал.", "ЧЕХОВ СПАЛ!", LONG + " Один."], "OPP")
    printed = command("inspect", "task=ner", "gold=train.jsonl", "against=test.jsonl", "output=out.json")
    found = json.loads(Path("out.json").read_text("utf-8"))
    part, [overlap] = found["parts"][0], found["overlaps"]
    assert (part["inputs"], part["label_counts"]) == (5, {"P": 4, "L": 1})
    assert part["characters"] == {"least": 11, "median": 11, "percentile_95": 74, "most": 74}
    assert part["duplicates"] == [["train2", "train0"], ["train3", "train0"]]
    assert (part["conflicts"], part["near_duplicates"]) == ([["train3", "train0"]], [["train4", "train1"]])
    assert (overlap["exact"], overlap["new_label_names"]) == ([["test1", "train0"]], ["O"])
    assert [own for own, _ in overlap["near"]] == ["test2"]
    assert len(found["warnings"]) == 6
    assert all(warning in printed for warning in found["warnings"])
    again = workflows.inspect(
        task="ner", gold="train.jsonl", against="test.jsonl", near=None, output="out.json"
    )
    assert (again.overlaps[0].near, again.parts[0].near_duplicates) == ([], [])


def test_a_reversed_pair_and_a_sentence_of_a_treebank_are_overlap():
    table("a.csv", ("word1", "word2", "sim"), ("кот", "пёс", 1), ("кот", "дом", 0))
    table("b.csv", ("word1", "word2"), ("Пес", "кот"), ("кот", "домик"))  # inputs with no gold
    [overlap] = workflows.inspect(task="similarity", gold="a.csv", against="b.csv").overlaps
    assert (overlap.exact, overlap.near, overlap.shared_units) == ([("1", "1")], [], ["кот"])
    blocks = sample("segmentation").read_text("utf-8").split("\n\n")
    Path("some.conllu").write_text("\n\n".join(blocks[5:8]) + "\n\n", "utf-8")
    [overlap] = workflows.inspect(
        task="segmentation", gold=sample("segmentation"), against="some.conllu"
    ).overlaps
    assert overlap.exact == [("1-1", "1-6"), ("1-2", "1-7"), ("1-3", "1-8")]


def test_near_duplicates_are_those_that_comparing_all_pairs_finds():
    first, second = (Texts(simulation.TASK, side, 0.7) for side in simulation.edited_texts(60))
    grams = [[{key[n : n + 5] for n in range(len(key) - 4)} for key in own.keys] for own in (first, second)]
    wanted = {n for n, a in enumerate(grams[1]) if any(0.7 <= len(a & b) / len(a | b) < 1 for b in grams[0])}
    assert 10 < len(wanted) < 50
    assert set(second.near_in(first)) == wanted


def test_texts_that_are_all_alike_are_not_compared_in_all_pairs():
    def compared(size):
        sketches = near.Sketches([f"{LONG}{n}" for n in range(size)])
        return sum(1 for _ in near.candidates(sketches, sketches, 0.7))

    assert compared(800) < 4.5 * compared(200)


LABELS = ["neg"] * 30 + ["pos"] * 30
MIXED = random.Random(0).sample(range(60), 60)


@pytest.mark.parametrize(
    ("rows", "order", "distance"),
    [
        (list(enumerate(LABELS)), "the file's order", 1),
        ([(n, "abc"[n % 3]) for n in range(60)], "the file's order", 3),
        ([(f"doc{n}", LABELS[n]) for n in MIXED], "the order of the ids", 1),
        ([(n, "ab"[n % 2]) for n in MIXED], "the order of the ids", 2),
        (
            [(f"{k}_{LABELS[n]}_x", LABELS[n]) for k, n in enumerate(MIXED)],
            "the order of the ids' second part",
            1,
        ),
        ([(n, n / 7) for n in range(60)], "the file's order", 1),
    ],
)
def test_an_order_or_an_id_that_tells_the_gold_is_found(rows, order, distance):
    [leak] = leaks.find(simulation.TASK, simulation.labelled(rows))
    assert (leak.order, leak.distance) == (order, distance)


def test_shuffled_data_raises_few_alarms():
    assert simulation.false_alarms(size=40, classes=2, trials=200) <= 0.01


def test_senses_are_compared_within_a_word():
    """Each word has labels of its own, so a file that is grouped by word is not sorted by its gold."""
    senses = [(word, f"{word}{n // 30}") for word in ("лук", "ключ", "кран") for n in MIXED]
    table("a.csv", ("word", "gold_sense_id", "context"), *((*row, n) for n, row in enumerate(senses[:120])))
    table("b.csv", ("word", "gold_sense_id", "context"), *((*row, n) for n, row in enumerate(sorted(senses))))
    first, second = workflows.inspect(task="wsi", gold="a.csv", against="b.csv").parts
    assert (first.leaks, [leak.distance for leak in second.leaks]) == ([], [1])


@pytest.mark.parametrize("name", TASKS)
def test_splits_hold_all_the_gold_and_their_inputs_hold_none(name):
    task, settings = (
        task_of(name),
        {"task": name, "gold": sample(name), "dev_share": 0.25, "test_share": 0.25},
    )
    found = workflows.inspect(**settings, split_dir="data", inputs_output=f"all.{task.examples_suffix}")
    files = {Path(own.file).stem: Path(own.file) for own in found.written}
    assert list(files) == ["train", "dev", "dev-inputs", "test", "test-inputs", "all"]

    def shown(file):
        examples = task.cut_into_pieces(task.read_examples(file))
        return [task.show(*task.renamed(record, examples.gold[record.id], "")) for record in examples.inputs]

    parts = [shown(files[split]) for split in ("train", "dev", "test")]
    assert sorted(line for part in parts for line in part) == sorted(shown(sample(name)))
    assert len(parts[1]) == pytest.approx(len(shown(sample(name))) / 4, abs=3)
    for bare, labelled in ((files["test-inputs"], files["test"]), (files["all"], sample(name))):
        inputs = task.read_examples(labelled).inputs
        assert [r.id for r in task.read_inputs(bare).inputs] == [r.id for r in inputs]
        task.write_examples(wanted := Path(f"bare.{task.examples_suffix}"), Examples(inputs))
        assert bare.read_bytes() == wanted.read_bytes() != labelled.read_bytes()
    after = workflows.inspect(task=name, gold=files["train"], against=[files["dev"], files["test"]])
    assert not any(own.exact or own.near or own.shared_units for own in after.overlaps)
    assert not any(part.leaks for part in after.parts)


def test_splits_follow_the_seed_and_keep_duplicates_together():
    originals, _ = simulation.edited_texts(30)
    texts = [text for own in originals for text in (own.text, own.text.upper(), f"{own.text} и всё")]
    documents("all.jsonl", texts)

    def held_out(folder, seed):
        workflows.inspect(task="ner", gold="all.jsonl", split_dir=folder, split_seed=seed, dev_share=0)
        assert not Path(folder, "dev.jsonl").exists()
        return sorted(texts.index(record["text"]) for record in tiny.read_jsonl(Path(folder, "test.jsonl")))

    first = held_out("a", 0)
    assert first == held_out("b", 0) != held_out("c", 1)
    assert first == [n + k for n in first[::3] for k in range(3)]
    assert (len(first), {n % 3 for n in first[::3]}) == (9, {0})


def test_a_sorted_file_is_written_shuffled_with_the_map_of_its_ids():
    rows = [(n, "замок", LABELS[n], f"замок {n}") for n in range(60)]
    table("gold.csv", ("context_id", "word", "gold_sense_id", "context"), *rows)
    workflows.inspect(task="wsi", gold="gold.csv", split_dir="data", dev_share=0, test_share=1)
    assert workflows.inspect(task="wsi", gold="data/test.csv").warnings == []
    with open("data/ids.csv", encoding="utf-8") as file:
        originals = {row["id"]: row["original_id"] for row in csv.DictReader(file)}
    assert not originals.keys() & set(originals.values())
    inputs = task_of("wsi").read_inputs(Path("data/test-inputs.csv")).inputs
    assert {context.id: context.text.split()[1] for context in inputs} == originals


@pytest.mark.parametrize("name", TASKS)
def test_an_annotator_agrees_fully_with_a_copy_in_another_order(name):
    task = task_of(name)
    examples = task.read_examples(sample(name))
    task.write_examples(copy := Path(f"copy.{task.examples_suffix}"), examples.select(examples.inputs[::-1]))
    [pair] = workflows.inspect(task=name, annotators=[sample(name), copy]).agreement.pairs
    assert pair.scores == pytest.approx(dict.fromkeys(pair.scores, 1))
    assert (bool(pair.scores), pair.differing) == (True, [])


def test_agreement_on_spans_and_on_senses():
    documents("a.jsonl", ["Чехов спал", "Бунин ел", "Пермь цела", "Только у первого"], "PPLP")
    documents("b.jsonl", ["Пермь цела", "Бунин ел", "Чехов спал"], "PPP")
    [pair] = workflows.inspect(task="ner", annotators=["a.jsonl", "b.jsonl"]).agreement.pairs
    assert (pair.items, pair.scores["span_f1"], pair.differing) == (3, pytest.approx(2 / 3), ["a2"])
    for file, senses in {"a.csv": "aabb", "b.csv": "2211", "c.csv": "xyxy"}.items():
        table(file, ("word", "gold_sense_id", "context"), *(("лук", s, n) for n, s in enumerate(senses)))
    agreement = workflows.inspect(task="wsi", annotators=["a.csv", "b.csv", "c.csv"]).agreement
    assert [pair.scores["ari"] for pair in agreement.pairs] == pytest.approx([1, -0.5, -0.5])
    assert (agreement.means, agreement.alpha) == ({"ari": pytest.approx(0)}, None)


def test_agreement_on_labels_and_grades_is_that_of_the_libraries():
    from scipy.stats import spearmanr
    from sklearn.metrics import cohen_kappa_score

    links = {"a": "AABNBANN", "b": "ABBNBAAN", "c": "AABNNANB"}
    for file, own in links.items():
        rows = ((f"Имя {n}", "Имя", entity.replace("N", "NIL")) for n, entity in enumerate(own))
        table(f"{file}.csv", ("text", "mention", "entity"), *rows)
    found = workflows.inspect(task="linking", annotators=["a.csv", "b.csv", "c.csv"])
    wanted = [cohen_kappa_score(*map(list, pair)) for pair in combinations(links.values(), 2)]
    assert [pair.scores["cohen_kappa"] for pair in found.agreement.pairs] == pytest.approx(wanted)
    assert found.agreement.alpha == pytest.approx(1 - (8 / 24) / (1 - (9 * 8 + 7 * 6 + 8 * 7) / (24 * 23)))
    assert "alpha (nominal)" in str(found)
    grades = {"a": [0, 1, 2, 3, 3], "b": [1, 0, 2, 2, 3]}
    for file, own in grades.items():
        table(f"{file}.csv", ("word1", "word2", "sim"), *(("дом", f"w{n}", g) for n, g in enumerate(own)))
    found = workflows.inspect(task="similarity", annotators=["a.csv", "b.csv"])
    assert found.agreement.means == {"spearman": pytest.approx(spearmanr(*grades.values())[0])}
    assert "alpha (ordinal)" in str(found)


def test_treebanks_that_space_one_text_differently_are_aligned():
    from tests.segmentation.treebanks import write

    files = [write("a.conllu", "Жил в г.|Туле|.", "Всё|!"), write("b.conllu", "Жил в г.", "Туле|.", "Всё|!")]
    [pair] = workflows.inspect(task="segmentation", annotators=files).agreement.pairs
    assert pair.scores == {"sentence_f1": pytest.approx(0.4), "token_f1": 1}


def test_gold_that_the_knowledge_base_lacks_is_a_warning():
    tiny.write_jsonl(Path("kb.jsonl"), [{"id": "KB02", "name": "苹果"}])
    found = workflows.inspect(task="linking", gold=sample("linking"), kb="kb.jsonl")
    assert "lacks the gold id 'KB01'" in found.warnings[-1]


def test_a_task_with_none_of_the_hooks_works(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/sentiment")
    target = "task._target_=sentiment.task.SentimentTask"
    labels = ["negative"] * 20 + ["positive"] * 20
    for file, own in {"a.jsonl": labels, "b.jsonl": [*labels[1:], "positive"]}.items():
        tiny.write_jsonl(Path(file), [{"id": n, "text": f"Отзыв {n}", "label": x} for n, x in enumerate(own)])
    found = workflows.inspect(
        "task=wsi", target, gold="a.jsonl", annotators=["a.jsonl", "b.jsonl"], split_dir="d"
    )
    assert found.parts[0].label_counts == {"negative": 20, "positive": 20}
    assert (found.agreement.means["cohen_kappa"], len(found.parts[0].leaks)) == (pytest.approx(0.95), 1)
    assert workflows.inspect("task=wsi", target, gold="d/train.jsonl").warnings == []


def test_an_input_with_no_text_is_compared_whole():
    @dataclass(frozen=True)
    class Question:
        id: str
        premise: str
        hypothesis: str

    inputs = [Question("1", "да", "нет"), Question("2", "да", "так"), Question("3", "Да", "нет")]
    texts = Texts(simulation.TASK, inputs)
    assert texts.equal_in(texts) == {0: 0, 1: 1, 2: 0}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name the data with gold="),
        ("gold=a.jsonl output=a.jsonl", "would overwrite"),
        ("gold=a.jsonl against=[b.jsonl] output=b.jsonl", "would overwrite"),
        ("gold=a.jsonl output=b.jsonl", "did not write it"),
        ("gold=a.jsonl inputs_output=b.jsonl", "is taken"),
        ("gold=a.jsonl inputs_output=c.xlsx", "written as .jsonl"),
        ("gold=a.jsonl split_dir=.", "is not empty"),
        ("gold=a.jsonl split_dir=d", "leaves 2 for 3 splits"),
        ("gold=a.jsonl split_dir=d dev_share=0.6 test_share=0.6", "more than 1"),
        ("gold=a.jsonl test_share=0.5", "split_dir="),
        ("dataset=sample split_dir=d", "one part of the data"),
        ("gold=a.jsonl against=a.jsonl", "named twice"),
        ("gold=a.jsonl against=c.jsonl", "no such file"),
        ("gold=a.jsonl near=0.1", "from 0.3 to 1"),
        ("annotators=a.jsonl,b.jsonl", "'annotators=[a,b]'"),
        ("annotators=a.jsonl", "at least two"),
        ("annotators=[a.jsonl,b.jsonl]", "the same texts"),
    ],
)
def test_a_mistake_is_named_and_no_file_is_changed(arguments, message, refusal):
    files = [documents("a.jsonl", ["Чехов спал", "Бунин ел"]), documents("b.jsonl", ["Гоголь пел"])]
    before = {file: file.read_bytes() for file in files}
    assert message in refusal("inspect", "task=ner", *arguments.split())
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_no_other_output_replaces_a_split(refusal):
    for key in ("output", "inputs_output"):
        arguments = ["task=wsi", f"gold={sample('wsi')}", "split_dir=data", f"{key}=data/test.csv"]
        assert "a file that split_dir= writes" in refusal("inspect", *arguments)


def test_the_sentences_of_a_running_text_are_mapped_to_their_splits():
    workflows.inspect(task="segmentation", gold=sample("segmentation"), split_dir="data")
    task, files = task_of("segmentation"), {"": sample("segmentation")}
    files |= {name: Path(f"data/{name}.jsonl") for name in ("train", "dev", "test")}
    texts = {
        (name, piece.id): piece.text
        for name, file in files.items()
        for piece in task.cut_into_pieces(task.read_examples(file)).inputs
    }
    rows = list(csv.reader(Path("data/ids.csv").read_text("utf-8").splitlines()))[1:]
    assert len(rows) == 40
    assert all(texts[part, id] == texts["", original] for part, id, original in rows)


def test_a_reversed_pair_counts_in_the_correlation_as_it_does_in_the_items():
    header = ["word1", "word2", "sim"]
    first = table("a.tsv", header, ["кот", "кошка", 0.9], ["дом", "изба", 0.7], ["сон", "стол", 0.1])
    second = table("b.tsv", header, ["кошка", "кот", 0.5], ["дом", "изба", 0.7], ["сон", "стол", 0.1])
    [pair] = workflows.inspect(task="similarity", annotators=[first, second]).agreement.pairs
    assert (pair.items, pair.scores) == (3, {"spearman": pytest.approx(0.5)})
