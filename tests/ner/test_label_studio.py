"""Label Studio's own converter writes the exports that are read here, and its validator checks ours."""

import json
from pathlib import Path

import pytest

from baselines.core.errors import UserError
from baselines.ner.spans import Document, Entity
from tests.ner.reading import TASK, gold, predicted, texts, write

converter = pytest.importorskip("label_studio_sdk.converter")
interface = pytest.importorskip("label_studio_sdk.label_interface")

CONFIG = """<View>
  <Labels name="label" toName="text"><Label value="PER"/><Label value="Место встречи"/></Labels>
  <Text name="text" value="$text"/>
  <Choices name="mood" toName="text"><Choice value="good"/></Choices>
</View>"""
TEXTS = ["🎉 Зоя Лапина живёт в Твери", "Дождь шёл весь день", "Ян ждёт", "Егор спит", "Нина едет в Омск"]
PLACE = "Место встречи"
WANTED = {"11": [("Зоя Лапина", "PER"), ("Твери", PLACE)], "12": [], "15": [("Омск", PLACE)]}


def annotation(id, text, spans, **more):
    result = [{"from_name": "mood", "to_name": "text", "type": "choices", "value": {"choices": ["good"]}}]
    for name, type in spans:
        value = {
            "start": text.index(name),
            "end": text.index(name) + len(name),
            "text": name,
            "labels": [type],
        }
        result.append({"from_name": "label", "to_name": "text", "type": "labels", "value": value})
    time = f"2026-03-0{id}T10:00:00Z"
    return {"id": id, "completed_by": 1, "result": result, "created_at": time, "updated_at": time, **more}


def project():
    """Tasks with entities, with none, not annotated, skipped, and annotated twice."""
    annotations = [
        [annotation(1, TEXTS[0], WANTED["11"])],
        [annotation(2, TEXTS[1], [])],
        [],
        [annotation(3, TEXTS[3], [], was_cancelled=True)],
        [annotation(5, TEXTS[4], WANTED["15"]), annotation(4, TEXTS[4], [("Нина", "PER")])],
    ]
    return [
        {"id": id, "data": {"text": text}, "annotations": own, "predictions": []}
        for id, (text, own) in enumerate(zip(TEXTS, annotations, strict=True), start=11)
    ]


def export(tasks, format, key="text", control="label"):
    def renamed(text):
        text = text.replace('"data": {"text"', f'"data": {{"{key}"').replace("$text", f"${key}")
        return text.replace('"label"', f'"{control}"')

    source = write("project.json", renamed(json.dumps(tasks)))
    converter.Converter(renamed(CONFIG), ".").convert(str(source), format, format, is_dir=False)
    [path] = Path(format).iterdir()
    return path


@pytest.mark.parametrize("names", [("text", "label"), ("story", "ner_spans")])
@pytest.mark.parametrize("format", ["JSON", "JSON_MIN", "CSV", "TSV"])
def test_every_export_gives_the_same_gold(format, names, caplog):
    path = export(project(), format, *names)
    assert gold(path) == predicted(path, path) == WANTED
    assert "1 tasks have several annotations" in caplog.text
    assert "documents that were not annotated" in caplog.text
    assert texts(path)["13"] == TEXTS[2]


def test_its_conll_export_matches_its_json_export():
    tasks = project()[:2]
    assert predicted(export(tasks, "CONLL2003"), export(tasks, "JSON")) == {"11": WANTED["11"], "12": []}


def test_the_ground_truth_wins_over_a_later_annotation():
    tasks = project()
    tasks[4]["annotations"][1]["ground_truth"] = True
    assert gold(export(tasks, "JSON"))["15"] == [("Нина", "PER")]


def test_predictions_beside_annotations_are_scored_against_them():
    tasks = project()
    for task in tasks:
        task["predictions"] = [{"result": []}]
    path = export(tasks, "JSON")
    assert TASK.carries_gold(path)
    assert predicted(path, path) == {id: [] for id in WANTED}
    tasks[0]["predictions"] = []
    with pytest.raises(UserError, match="missing predictions for 1 of the inputs: '11'"):
        predicted(export(tasks, "JSON"), path)


def test_pre_annotations_are_valid_and_come_back_corrected():
    documents = [Document("a", TEXTS[0]), Document("b", TEXTS[1])]
    answers = {"a": (Entity(2, 12, "PER", score=0.5), Entity(21, 26, PLACE, score=1.0)), "b": ()}
    TASK.write_stream(path := Path("tasks.json"), [(d, answers[d.id]) for d in documents], "label_studio")
    tasks, labelling = json.loads(path.read_text(encoding="utf-8")), interface.LabelInterface(CONFIG)
    assert [labelling.validate_prediction(t["predictions"][0], return_errors=True) for t in tasks] == [[], []]
    assert not interface.LabelInterface(CONFIG.replace("PER", "X")).validate_prediction(
        tasks[0]["predictions"][0]
    )
    assert tasks[0]["predictions"][0]["score"] == 0.75
    assert TASK.read_predictions(path, documents) == answers
    with pytest.raises(UserError, match="all of its documents were not annotated"):
        gold(path)

    accepted = [
        t | {"id": 9 - n, "annotations": [t["predictions"][0] | {"id": n}]} for n, t in enumerate(tasks)
    ]
    mine = write("mine.jsonl", [{"id": "b", "spans": []}, {"id": "a", "spans": answers["a"]}])
    for format in ("JSON", "JSON_MIN", "CSV"):
        corrected = export(accepted, format)
        assert predicted(mine, corrected) == gold(corrected) == {"9": WANTED["11"], "8": []}
        assert TASK.read_predictions(corrected, documents) == answers
