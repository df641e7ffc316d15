import tracemalloc
from pathlib import Path

import pytest

from baselines import workflows
from baselines.detox.models.simple import Copy
from tests import tiny
from tests.linking import world

pytestmark = pytest.mark.slow

LONG = "слово " * 300
FILES = {
    "ner.jsonl": lambda n: f'{{"id": "d{n}", "text": "{LONG}"}}',
    "linking.jsonl": lambda n: (
        f'{{"id": "d{n}", "text": "长江{LONG}", "mentions": [{{"start": 0, "stop": 2}}]}}'
    ),
    "detox.txt": lambda n: LONG,
    "detox.tsv": lambda n: LONG if n else "toxic_comment",
    "detox.jsonl": lambda n: f'{{"inputs": "{LONG}", "meta": {{"id": {n}}}}}',
}
BASELINES = {"ner": "no_entities", "linking": "always_nil", "detox": "copy"}


def arguments(name, count):
    Path(name).write_text("".join(FILES[name](n) + "\n" for n in range(count)), encoding="utf-8")
    task = Path(name).stem
    return [f"task={task}", f"baseline={BASELINES[task]}", f"input={name}"]


@pytest.mark.parametrize(
    ("name", "output"),
    [
        *[("ner.jsonl", "out.jsonl.gz"), ("linking.jsonl", "out.tsv"), ("detox.txt", "out.txt")],
        *[("detox.tsv", "out.zip"), ("detox.jsonl", "out.json")],
    ],
)
def test_memory_does_not_grow_with_the_input(name, output, command):
    def peak(count):
        settings = arguments(name, count)
        tracemalloc.start()
        try:
            command("predict", *settings, "piece_size=50", f"output={output}")
            _, most = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert workflows.validate(*settings, predictions=output) == []
        return most

    command("predict", *arguments(name, 2))  # imports are not counted
    bound = 1.3 * peak(150)
    assert any(peak(1500) < bound for _ in range(2))  # the interpreter may grow a table of its own in one


def test_pieces_change_no_answer(ner_run, ranker_run, t5_run, names_file, pairs_file):
    posts = tiny.write_jsonl(Path("posts.jsonl"), world.documents())
    for run, file in ((ner_run, names_file), (ranker_run, posts), (t5_run, pairs_file)):
        whole = workflows.predict(run=run, input=file, piece_size=None, precision="fp32", output="whole.txt")
        assert (
            workflows.predict(run=run, input=file, piece_size=4, precision="fp32", output="cut.txt") == whole
        )
        assert Path("cut.txt").read_bytes() == Path("whole.txt").read_bytes()


def test_a_bad_last_line_is_refused_before_any_work(refusal, monkeypatch):
    monkeypatch.setattr(Copy, "predict", lambda *_: pytest.fail("it predicted"))
    settings = arguments("detox.jsonl", 30)
    with open("detox.jsonl", "a", encoding="utf-8") as file:
        print(FILES["detox.jsonl"](3), file=file)
    assert "line 31: the id '3' is repeated from line 4" in refusal("predict", *settings, "piece_size=5")
