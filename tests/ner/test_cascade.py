import shutil
from pathlib import Path

import baselines
from baselines import workflows
from baselines.ner.models.cascade import Cascade
from baselines.ner.spans import Document, Entity, Span
from tests import runs, tiny

CASCADE = ("task=ner", "baseline=cascade", "device=cpu", "precision=fp32")


class Finder:
    """Tags the given names, and notes what it was asked."""

    def __init__(self, **types):
        self.types, self.asked = types, []

    def predict(self, inputs, runtime):
        self.asked += [document.text.strip() for document in inputs]
        return {
            document.id: tuple(
                Entity(at, at + len(name), type, name, 0.5)
                for type, name in self.types.items()
                if (at := document.text.find(name)) >= 0
            )
            for document in inputs
        }


def cascaded(text, *taggers):
    cascade = Cascade()
    cascade._taggers = list(taggers)
    return cascade.predict([Document("0", ""), Document("1", text)], None)["1"]


def test_the_slow_tagger_answers_only_the_sentences_in_dispute():
    text = "Чехов жил тут. Потом была Ялта. Шёл снег. Приехал Бунин."
    slow = Finder(LOC="Ялта", ORG="Чехов")
    found = cascaded(text, Finder(PER="Чехов", ORG="Ялта"), Finder(PER="Чехов", LOC="Бунин"), slow)
    assert slow.asked == ["Потом была Ялта.", "Приехал Бунин."]
    assert found == (Span(0, 5, "PER"), Span(26, 30, "LOC"))
    assert (found[1].text, found[1].score) == ("Ялта", 0.5)


def test_sentences_that_a_span_joins_are_asked_together():
    slow = Finder(ORG="Где? Когда?")
    found = cascaded("Шёл снег. Играли в Где? Когда? весь день.", Finder(ORG="Где? Когда?"), Finder(), slow)
    assert slow.asked == ["Играли в Где? Когда? весь день."]
    assert found == (Span(19, 30, "ORG"),)


def test_a_run_with_slovnet_needs_no_member_and_can_teach(cnn_settings, cnn_run, ner_run, names_file):
    slovnet = workflows.train("task=ner", "baseline=slovnet", train_file=names_file)
    untrained = workflows.train(*cnn_settings, "trainer.max_steps=1", "baseline.pooling=0")
    run = workflows.train(*CASCADE, f"baseline.runs=[{slovnet},{untrained},{ner_run}]", "dataset=sample")
    assert workflows.evaluate(run=untrained, gold=names_file)["scores"]["f1"] < 0.8
    shutil.rmtree(slovnet)
    shutil.rmtree(untrained)
    assert workflows.evaluate(run=run, gold=names_file)["scores"]["f1"] > 0.95
    assert baselines.load(run).baseline._taggers[1]._pooling == 0

    Path("texts.txt").write_text("Иванов живёт в Пскове и любит Сбер. Вот так.\n", encoding="utf-8")
    student = workflows.train(*cnn_settings, "trainer.max_steps=1", teacher=run, unlabelled="texts.txt")
    assert runs.record(run)["id"] in runs.record(student)["built_on"]


def test_runs_that_make_no_cascade_are_refused(cnn_settings, cnn_run, names_file, refusal):
    def refused(*members):
        listed = f"baseline.runs=[{','.join(map(str, members))}]"
        return refusal("predict", *CASCADE, listed, f"input={names_file}")

    firms = tiny.write_jsonl(Path("firms.jsonl"), tiny.name_records(firm="FIRM"))
    other = workflows.train(*cnn_settings, "trainer.max_steps=1", train_file=firms, dev_file=firms)
    empty = workflows.train("task=ner", "baseline=no_entities", train_file=names_file)
    assert "two quick runs or more" in refused(cnn_run, cnn_run)
    assert "finds 'FIRM', 'LOC', 'PER', and" in refused(cnn_run, cnn_run, other)
    assert "is a run of NoEntities" in refused(cnn_run, empty, cnn_run)
    for job in "01":
        shutil.copytree(cnn_run, Path("sweep", job))
    assert "sweep holds 2 runs, and a cascade has one slow run" in refused(cnn_run, cnn_run, "sweep")
