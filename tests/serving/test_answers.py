"""A served model answers as a loaded one does, whatever else is in its batch."""

import pytest
import requests
import torch
import transformers

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.ner.models.bert_tagger import BertTagger
from baselines.ner.models.no_entities import NoEntities
from baselines.segmentation.models.rules import Razdel
from baselines.similarity.models.spelling import Spelling
from baselines.workflows.serving.messages import as_json
from baselines.workflows.support.command import Command
from baselines.wsi.models.clustered import Clustered
from baselines.wsi.models.trivial import Singletons
from tests.serving.running import NO_ENTITIES, Gate, post, running
from tests.tiny import read_jsonl, write_jsonl
from tests.wsi import topics


def spans(answer):
    return [(span["start"], span["stop"], span["type"]) for span in answer]


def test_requests_that_wait_share_a_pass_and_get_predicts_answers(ner_run, names_file, monkeypatch):
    sentences = [record["text"] for record in read_jsonl(names_file)]
    texts = [" ".join(sentences[n : 2 * n + 1]) for n in range(6)]
    file = write_jsonl(ner_run.with_name("served.jsonl"), [{"text": text} for text in texts])
    expected = [list(own) for own in workflows.predict(run=ner_run, input=file, precision="fp32").values()]
    gate = Gate(monkeypatch, BertTagger)
    with running(f"run={ner_run}", "batch_texts=4") as address:
        replies = gate.together(address, [{"text": text} for text in texts])
        assert gate.calls == [texts[:4], texts[4:]]
        assert [spans(reply.json()) for reply in replies] == expected and all(expected)
        assert list(map(spans, post(address, texts=texts).json())) == expected
        assert post(address, texts=[]).json() == post(address, text="").json() == []


def test_baseline_http_scores_a_served_tagger_as_evaluate_does(ner_run, names_file, tmp_path):
    records = read_jsonl(names_file)[:12]
    records[0]["spans"] = []  # so that the scores are not all 1
    gold = write_jsonl(
        tmp_path / "gold.jsonl", [*records, {"id": "x", "text": "😀 " + records[1]["text"], "spans": []}]
    )
    with running(f"run={ner_run}") as address:
        served = workflows.evaluate("task=ner", "baseline=http", f"baseline.url={address}", gold=gold)
    assert served["scores"] == workflows.evaluate(run=ner_run, gold=gold, precision="fp32")["scores"]
    assert 0.5 < served["scores"]["f1"] < 1


def test_two_clients_contexts_of_a_word_are_never_clustered_together(wsi_encoder, monkeypatch):
    settings = ["task=wsi", "baseline=bert_clustering", f"baseline.model={wsi_encoder}", "precision=fp32"]
    word = topics.rows()[0]["word"]
    contexts = [row["context"] for row in topics.rows() if row["word"] == word]
    bodies = [{"texts": texts, "word": word} for texts in (contexts, contexts[:2], contexts[3:])]
    model = baselines.load(*settings)
    expected = [model(body["texts"], word=word) for body in bodies]
    gate = Gate(monkeypatch, Clustered)
    with running(*settings, "batch_texts=1000") as address:
        assert [reply.json() for reply in gate.together(address, bodies)] == expected
    assert gate.calls == [body["texts"] for body in bodies]
    assert len(set(expected[0])) > 1


def test_a_label_tells_nothing_of_the_other_requests(monkeypatch):
    gate = Gate(monkeypatch, Singletons)
    with running("task=wsi", "baseline=singletons") as address:
        replies = gate.together(address, [{"texts": [word] * 2, "word": word} for word in ("лук", "кран")])
    assert [reply.json() for reply in replies] == [["1", "2"]] * 2


def test_requests_that_share_a_unit_take_separate_passes(monkeypatch):
    gate, pairs = Gate(monkeypatch, Spelling), [("кот", "коты"), ("кот", "кит"), ("дом", "дома")]
    with running("task=similarity", "baseline=spelling") as address:
        replies = gate.together(address, [{"text": first, "word2": second} for first, second in pairs])
        assert gate.calls == [["кот", "дом"], ["кот"]]
        assert requests.post(address, "кот".encode(), params={"word2": "коты"}).json() == replies[0].json()
    model = baselines.load(task="similarity", baseline="spelling")
    assert [reply.json() for reply in replies] == [model(first, word2=second) for first, second in pairs]


@pytest.mark.parametrize(("kind", "status"), [(UserError, 400), (RuntimeError, 500)])
def test_a_bad_request_fails_alone_and_sees_no_other_text(kind, status, monkeypatch, caplog):
    def predict(self, inputs, runtime):
        if "bad" in (texts := [document.text for document in inputs]):
            raise kind(f"Cannot tag {texts}.")
        return {document.id: () for document in inputs}

    monkeypatch.setattr(NoEntities, "predict", predict)
    gate, bodies = Gate(monkeypatch, NoEntities), [{"text": text} for text in ("secret", "bad", 7, "last")]
    with running(*NO_ENTITIES) as address:
        replies = gate.together(address, bodies)
    assert [reply.status_code for reply in replies] == [200, status, 400, 200]
    assert "secret" not in replies[1].text
    assert "Cannot tag ['bad']" in (replies[1].text if status == 400 else caplog.text)


def test_a_ready_system_judges_each_requests_language_alone(monkeypatch):
    gate, russian = Gate(monkeypatch, Razdel), "Кот спит на тёплом окне. " * 20
    with running("task=segmentation") as address:
        first, second = gate.together(address, [{"text": russian}, {"text": "The cat is asleep."}])
    assert first.json()[0]["tokens"][1] == {"start": 4, "stop": 8, "text": "спит"}
    assert second.status_code == 400 and "knows only Russian" in second.json()["error"]


def test_the_server_may_name_a_run_and_a_client_may_not(ner_run, names_file, tmp_path):
    record = read_jsonl(names_file)[0]
    [first, *_] = baselines.load(ner_run)(record["text"])
    base = write_jsonl(tmp_path / "kb.jsonl", [{"id": "Q1", "name": first.text}])
    with running("task=linking", "baseline=exact_match", f"kb={base}", f"mentions={ner_run}") as address:
        assert post(address, text=record["text"]).json()[0]["entity"] == "Q1"
        assert post(address, text=record["text"], mentions=[[0, 1]]).json()[0]["entity"] == "NIL"
        for reply in (
            post(address, text="a", mentions=str(ner_run)),
            post(address, texts=["a"], mentions=str(ner_run)),
        ):
            assert reply.status_code == 400 and "is not in its text" in reply.text


def test_any_answer_becomes_json():
    answer = {"scores": torch.tensor([0.5, torch.nan]).numpy(), 1: {"a"}, "other": 1j}
    assert as_json(answer) == {"scores": [0.5, None], "1": ["a"], "other": "1j"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_layers_that_skip_padding_give_each_text_its_own_states(kind):
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
    config = transformers.AutoConfig.for_model(kind, vocab_size=20, initializer_range=0.5, **sizes)
    model, lengths = transformers.AutoModel.from_config(config).eval(), [3, 7, 1]
    ids, real = torch.randint(2, 20, (3, 7)), torch.arange(7) < torch.tensor(lengths)[:, None]
    alone = torch.cat([model(ids[n : n + 1, :length])[0][0] for n, length in enumerate(lengths)])
    Command("serve", [*NO_ENTITIES, "device=cpu"]).runtime.place(model)
    states = model(ids, attention_mask=torch.where(real[:, None, None], 0, -torch.inf))[0]
    torch.testing.assert_close(states[real], alone, atol=1e-4, rtol=0)
    assert not states[~real].any()


def test_a_served_tagger_and_parser_take_a_served_segmenters_sentences(ner_run):
    text = "Чехов живёт в Туле. Борис Пастернак любит Газпром."
    segmenter = ["task=segmentation", "baseline=regex"]
    with running(*segmenter) as address:
        sentences = post(address, text=text).json()
    for system in ([f"run={ner_run}", "precision=fp32"], ["task=parsing", "baseline=chain"]):
        model = baselines.load(*system)
        with running(*system) as address:
            answers = post(address, texts=sentences).json()
            assert answers == as_json(model(baselines.load(*segmenter)(text)))
            assert answers[1] and all(text[own["start"] : own["stop"]] == own["text"] for own in answers[1])
            [figure] = post(f"{address}figures", text=sentences[1]).json()
            assert figure["labels"][0]["start"] == answers[1][0]["start"] - sentences[1]["start"]
            assert post(address, texts=[["Чехов", "т. е."]]).json() == as_json(model([["Чехов", "т. е."]]))
            for bad in ({"tokens": [1]}, {"start": "0"}, {"text": "Иное"}):
                assert post(address, texts=[sentences[0] | bad]).status_code == 400


def test_a_server_keeps_no_clients_replies_on_disk():
    assert not Command("serve", NO_ENTITIES).baseline.caches_outputs
