import json
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from tests import tiny


def predicted(task, baseline, name):
    workflows.predict(task=task, baseline=baseline, dataset="sample", split="test", output=name)
    return Path(name).read_text(encoding="utf-8").splitlines()


def problems(task, name, lines):
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return workflows.validate(task=task, dataset="sample", split="test", predictions=name)


def assert_found(found, wanted):
    assert [problem.id for problem in found] == [id for id, _ in wanted]
    assert all(words in problem.message for problem, (_, words) in zip(found, wanted, strict=True))


def test_ner_lists_every_problem():
    lines = predicted("ner", "no_entities", "mine.jsonl")
    ids = [json.loads(line)["id"] for line in lines]
    assert problems("ner", "mine.jsonl", lines) == []
    lines[0] = lines[0].replace("[]", '[[0, 9999, "PER"]]')
    lines[1] = lines[1][:20]
    lines[2] = lines[2].replace("[]", '[[0, 3, "PER"], [1, 4, "LOC"]]')  # an overlap is valid
    found = problems("ner", "mine.jsonl", [*lines[:-1], lines[3], '{"id": "x", "spans": []}'])
    wanted = [(ids[0], "outside"), ("", "line 2: not valid JSON"), (ids[3], "repeated")]
    assert_found(found, [*wanted, ("x", "unknown"), (ids[1], "no prediction"), (ids[-1], "no prediction")])


def test_wsi_lists_every_problem():
    rows = [line.split("\t") for line in predicted("wsi", "one_cluster", "mine.csv")]
    rows[1][3] = rows[3][3] = ""
    rows[2] += ["stray"]
    found = problems("wsi", "mine.csv", map("\t".join, rows))
    wanted = [(rows[1][0], "is empty"), ("", "line 3: 7 cells"), (rows[3][0], "is empty")]
    assert_found(found, [*wanted, (rows[2][0], "no prediction")])


@pytest.mark.parametrize("name", ["mine.tsv", "mine.jsonl"])
def test_linking_lists_every_problem(name):
    lines = predicted("linking", "always_nil", name)
    blank = [line.replace("NIL", "") for line in lines]
    found = problems("linking", name, blank)
    assert len({problem.id for problem in found}) == len(found) == "".join(lines).count("NIL") > 1


def test_detox_lists_every_problem():
    lines = predicted("detox", "copy", "mine.jsonl")
    found = problems("detox", "mine.jsonl", [*lines[:5], '{"outputs": 5, "meta": {"id": 5}}', lines[0]])
    assert_found(
        found, [("5", "expected"), ("0", "repeated"), ("6", "no prediction"), ("7", "no prediction")]
    )
    assert_found(problems("detox", "mine.txt", ["a"]), [("", "1 lines for 8 comments")])


def test_validate_needs_no_gold_and_prints_all_where_evaluate_stops(command, refusal, tmp_path):
    inputs = tiny.write_jsonl(tmp_path / "in.jsonl", [{"id": n, "text": "Чехов"} for n in range(30)])
    for name, spans in {"good": [], "bad": [[0, 9, "PER"]]}.items():
        tiny.write_jsonl(tmp_path / f"{name}.jsonl", [{"id": n, "spans": spans} for n in range(30)])
    assert "valid" in command("validate", "task=ner", f"input={inputs}", "predictions=good.jsonl")
    printed = refusal("validate", "task=ner", f"input={inputs}", "predictions=bad.jsonl")
    assert all(f"\nid {n}: " in printed for n in range(30))
    assert "20 more such problems" in refusal("pack", "task=ner", f"input={inputs}", "predictions=bad.jsonl")
    assert not Path("submission.zip").exists()


@pytest.mark.parametrize(
    ("arguments", "member"),
    [
        ("task=wsi baseline=random", "submission.csv"),
        ("task=detox baseline=copy", "submission.txt"),
        ("task=detox baseline=copy format=mera", "ruDetox.json"),
        ("task=ner baseline=no_entities", "submission.jsonl"),
        ("task=linking baseline=exact_match", None),
    ],
)
def test_pack_writes_what_validate_accepts(arguments, member):
    packed = workflows.pack(*arguments.split(), dataset="sample")
    assert zipfile.ZipFile(packed).namelist() == [member] if member else packed.name == "submission.tsv"
    assert workflows.validate(arguments.split()[0], dataset="sample", predictions=packed) == []


def test_a_data_set_chooses_its_organisers_format(pairs_file, names_file):
    packed = workflows.pack("dataset=rudetox", f"dataset.path={pairs_file}", task="detox", baseline="copy")
    assert zipfile.ZipFile(packed).namelist() == ["ruDetox.json"]
    packed = workflows.pack(task="ner", input=names_file, predictions=names_file, format="factru")
    assert zipfile.ZipFile(packed).read("0.task1").decode().startswith("per 0 13\n")
