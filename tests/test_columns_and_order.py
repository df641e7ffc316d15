"""Another column, or another order of columns or rows, gives the same score or a refusal, in every task."""

import csv
import json
import random
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files import parquet, workbooks
from baselines.core.files.cells import as_text

pytestmark = pytest.mark.slow

TEXTS = ["Чехов жил в Ялте.", "Бунин жил в Ельце.", "Гоголь был в Риме.", "Пушкин жил в Москве."]
WORDS = [text.removesuffix(".").split() for text in TEXTS]


def spans(count):
    return [[[0, len(words[0]), "PER"]][: n < count] for n, words in enumerate(WORDS)]


def tokens(count):
    return [
        [[*words, "."]] if n < count else [words[:2], [words[2], f"{words[3]}."]]
        for n, words in enumerate(WORDS)
    ]


# By task: the inputs' columns, the name of the id, the gold and the answers. Each row scores differently.
CASES = {
    "ner": ({"text": TEXTS}, "id", {"spans": spans(4)}, {"spans": spans(2)}),
    "wsi": (
        {"word": ["жил"] * 4, "context": TEXTS},
        "context_id",
        {"gold_sense_id": list("aabb")},
        {"predict_sense_id": list("xxyz")},
    ),
    "linking": (
        {"text": TEXTS, "mention": [words[0] for words in WORDS]},
        "id",
        {"entity": ["E1", "E2", "E3", "E4"]},
        {"entity": ["E1", "E2", "E3", "NIL"]},
    ),
    "detox": (
        {"toxic_comment": TEXTS},
        "id",
        {"neutral_comment1": [words[0] for words in WORDS]},
        {"prediction": [" ".join(words[:2]) for words in WORDS]},
    ),
    "segmentation": ({"text": TEXTS}, "id", {"tokens": tokens(4)}, {"tokens": tokens(2)}),
    "similarity": (
        {"word1": [words[0] for words in WORDS], "word2": [words[3] for words in WORDS]},
        "id",
        {"sim": [0.1, 0.2, 0.3, 0.4]},
        {"sim": [0.1, 0.2, 0.9, 0.4]},
    ),
}
NAMES = ["count", "note", "rank", "system_output", "model_id", "source_text", "my labels", "Unnamed: 0", "n"]
SUFFIXES = ["csv", "tsv", "xlsx", "parquet", "jsonl", "json"]


def write(path, columns, order):
    header, rows = list(columns), [[values[n] for values in columns.values()] for n in order]
    records = [dict(zip(header, row, strict=True)) for row in rows]
    cells = [[as_text(cell) if isinstance(cell, list) else cell for cell in row] for row in rows]
    if path.suffix == ".json":
        path.write_text(json.dumps(records, indent=1))
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    elif path.suffix == ".xlsx":
        workbooks.write_sheet(path, [header, *cells])
    elif path.suffix == ".parquet":
        parquet.write_rows(path, [header, *rows] if "spans" not in header else [header, *cells])
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows([header, *cells])
    return path


def shuffled(chance, values):
    return chance.sample(list(values), len(values))


def changed(chance, columns, lookalikes):
    """Add columns that look like ids, texts or answers, and put all in another order."""
    for name in chance.sample(NAMES, chance.randint(0, 2)):
        values = chance.choice(lookalikes)
        columns = columns | {name: shuffled(chance, values) if chance.random() < 0.7 else values}
    return dict(shuffled(chance, columns.items()))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("task", CASES)
def test_no_column_or_order_changes_a_score(task, suffix):
    inputs, id, gold, answers = CASES[task]
    chance, rows, files = random.Random(f"{task} {suffix}"), range(4), iter(range(1000))
    lookalikes = [[1, 2, 3, 4], [0, 1, 2, 3], list("abcd"), *(inputs | gold).values(), *answers.values()]

    def scores(*tables):
        paths = [write(Path(f"{next(files)}.{suffix}"), *table) for table in tables]
        settings = {"metrics": "chrf"} if task == "detox" else {}
        return workflows.evaluate(task=task, gold=paths[0], predictions=paths[1], **settings)["scores"]

    wanted, scored = scores((inputs | gold, rows), (inputs | answers, rows)), 0
    for _ in range(12):
        ids = chance.choice([{}, {id: list("abcd")}, {id: [3, 1, 4, 2]}])
        keys = chance.choice([inputs, inputs | ids, ids])
        sides = changed(chance, inputs | ids | gold, lookalikes), changed(chance, keys | answers, lookalikes)
        try:
            found = scores(*((side, shuffled(chance, rows) if keys else rows) for side in sides))
        except UserError:
            continue
        assert found == pytest.approx(wanted), sides
        scored += 1
    assert scored >= 6  # refusing everything would be no achievement


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("task", CASES)
def test_a_copy_of_the_gold_is_not_scored_in_place_of_a_systems_column(task, suffix):
    inputs, _, gold, answers = CASES[task]
    [(usual, own)], [copy] = answers.items(), gold.values()
    tables = {"gold": gold, "clean": answers, "both": {usual: copy, "system_output": own}}
    files = {
        name: write(Path(f"{name}.{suffix}"), inputs | table, range(4)) for name, table in tables.items()
    }
    settings = {"task": task, "gold": files["gold"]} | ({"metrics": "chrf"} if task == "detox" else {})
    with pytest.raises(UserError, match=r"columns\.prediction="):
        workflows.evaluate(predictions=files["both"], **settings)
    named = workflows.evaluate("columns.prediction=system_output", predictions=files["both"], **settings)
    assert named == workflows.evaluate(predictions=files["clean"], **settings)


def evaluated(task, gold, answers, order=range(4), suffix="csv"):
    files = write(Path(f"gold.{suffix}"), gold, range(4)), write(Path(f"mine.{suffix}"), answers, order)
    settings = {"metrics": "chrf"} if task == "detox" else {}
    return workflows.evaluate(task=task, gold=files[0], predictions=files[1], **settings)


@pytest.mark.parametrize("task", CASES)
@pytest.mark.parametrize("shared", [True, False])
def test_rows_that_a_column_of_the_users_shows_to_be_moved_are_not_matched_by_order(task, shared):
    inputs, id, gold, answers = CASES[task]
    keys = [104, 101, 102, 103]
    with pytest.raises(UserError, match=r"columns\.id="):
        evaluated(
            task, inputs | gold | {"item" if shared else id: keys}, answers | {"item": keys}, [1, 0, 2, 3]
        )


@pytest.mark.parametrize("task", CASES)
def test_a_record_with_no_answer_is_not_scored_on_its_copy_of_the_gold(task):
    inputs, _, gold, answers = CASES[task]
    [(usual, own)], [copy] = answers.items(), gold.values()
    usual, best = (next(iter(gold)), usual) if usual == "prediction" else (usual, f"predicted_{usual}")
    both = write(Path("both.json"), inputs | {usual: copy, best: own}, range(4))
    records = json.loads(both.read_text())
    del records[0][best]
    both.write_text(json.dumps(records))
    settings = {"metrics": "chrf"} if task == "detox" else {}
    with pytest.raises(UserError, match=f'Give each record "{best}"'):
        workflows.evaluate(
            task=task, gold=write(Path("gold.json"), inputs | gold, range(4)), predictions=both, **settings
        )


def test_a_copy_of_the_gold_is_refused_by_pack_and_beside_a_system_that_failed_on_a_row():
    inputs, _, gold, answers = CASES["ner"]
    with pytest.raises(UserError, match="prediction=mine, or columns"):
        evaluated("ner", inputs | gold, inputs | gold | {"mine": ["ERROR", *answers["spans"][1:]]})
    with pytest.raises(UserError, match="prediction=entities"):
        evaluated("ner", inputs | gold, inputs | gold | {"entities": answers["spans"]}, suffix="jsonl")
    with pytest.raises(UserError, match="prediction=entities"):
        workflows.pack(task="ner", input="gold.jsonl", predictions="mine.jsonl")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_column_or_order_changes_the_score_of_a_table_of_parses(suffix):
    def parse(words, root):
        lines = (f"{n}\t{w}\t_\tX\t_\t_\t{root * (n != root)}\tdep\t_\t_\n" for n, w in enumerate(words, 1))
        return "".join(lines)

    Path("gold.conllu").write_text("\n".join(parse(words, 2) for words in WORDS), encoding="utf-8")
    columns = {
        "text": TEXTS,
        "conllu": [parse(words, root) for words, root in zip(WORDS, [2, 2, 2, 1], strict=True)],
    }
    chance = random.Random(suffix)
    for number in range(6):
        table = changed(chance, columns, [[1, 2, 3, 4], *columns.values()])
        file = write(Path(f"{number}.{suffix}"), table, shuffled(chance, range(4)))
        assert (
            workflows.evaluate(task="parsing", gold="gold.conllu", predictions=file)["scores"]["uas"] == 0.75
        )


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("task", CASES)
def test_a_file_with_both_sides_is_scored_alone(task, suffix):
    inputs, _, gold, answers = CASES[task]
    [own] = answers.values()
    both = write(Path(f"both.{suffix}"), inputs | gold | {"prediction": own}, range(4))
    settings = {"metrics": "chrf"} if task == "detox" else {}
    alone = workflows.evaluate(task=task, predictions=both, **settings)
    assert alone == evaluated(task, inputs | gold, inputs | answers)
