import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.linking.models.index.alias_counts import AliasCounts, TrainingMention
from baselines.linking.models.index.bags import Bags
from baselines.linking.models.index.names import Names
from baselines.linking.models.index.retrieval import Retriever
from baselines.linking.models.index.search import NgramIndex
from baselines.linking.models.index.sketches import Sketches
from baselines.linking.models.ranker import features
from baselines.linking.models.ranker.features import FEATURES, Matcher
from baselines.linking.models.ranker.likeness import Comparer
from baselines.linking.models.ranker.profiles import Profiles
from baselines.linking.models.ranker.topics import Topics
from baselines.linking.models.ranker.transfer import is_same_domain
from baselines.linking.models.ranker.usage import Usage, Use
from baselines.linking.models.ranker.wording import TermBags, Wording, fold_of
from baselines.linking.records import Document, Entry, Mention
from tests.linking import world
from tests.linking.test_ranker import link, train_on
from tests.tiny import write_jsonl


def base_of(*names):
    return Names.build([Entry(name, name) for name in names])


def ask(names, text, *mentioned):
    spans = [(text.rindex(name), text.rindex(name) + len(name)) for name in mentioned or [text]]
    document = Document("1", text, tuple(Mention(str(n), *span) for n, span in enumerate(spans)))
    retriever = Retriever(names, nothing := AliasCounts(), 1, sketches=Sketches(names.keys))
    matcher = Matcher(retriever, Wording([]), Topics(names.entries), Usage({}), Profiles(nothing))
    return list(matcher.candidate_sets([document]))


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("Медузы", "Meduza"),
        ("Mali", "Мали"),
        ("ФБК", "Фонд борьбы с коррупцией"),
        ("ECB", "European Central Bank"),
    ],
)
def test_sketches_find_another_script_and_an_acronym(mention, name):
    [found] = ask(base_of("Париж", "Venus", name), mention)
    assert found.entities == ["NIL", name]
    assert found.features.shape == (2, FEATURES)


def test_a_short_form_gets_the_foundof_its_full_form():
    names, text = base_of("Сергей", "Сергей Леонидович Доренко"), "Сергей Доренко выступил, и Сергея слушали"
    assert ask(names, text, "Сергея")[0].entities == ["NIL", "Сергей"]
    assert "Сергей Леонидович Доренко" in ask(names, text, "Сергея", "Сергей Доренко")[0].entities


def test_comparing_two_keys_gives_the_cosine_of_the_search():
    known = ["苹果汁", "水果果", "apple pie", "apply"]
    index = NgramIndex.build(known)
    for query in ("苹果果", "apple"):
        [hits] = index.search([query], 4)
        assert len(hits) == 2
        others, cosines = [known[n] for n, _ in hits], pytest.approx([cosine for _, cosine in hits])
        assert [index.cosine(query, other) for other in others] == cosines
        assert index.overlaps([query] * 2, others)[0].tolist() == cosines


def test_a_usual_rewording_costs_less_but_a_mention_does_not_teach_itself():
    wording = Wording([(f"{organ}肿瘤", f"{organ}病损") for organ in "肝肺肾"])
    usual, odd = wording.rewriting(TermBags(["胃肿瘤"] * 2), TermBags(["胃病损", "胃穿刺"]))[0]
    assert usual < odd
    alone = Wording([("胃肿瘤", "胃病损")])
    [hidden] = alone.rewriting(TermBags(["胃肿瘤"]), TermBags(["胃病损"]), fold_of("胃肿瘤"))[0]
    assert hidden == pytest.approx(odd)


def test_a_training_document_is_hidden_from_usage_and_profiles():
    uses = {TrainingMention("苹果", "firm", "own"): Use("买", "苹果", "手机")}
    uses[TrainingMention("苹果", "fruit", "other")] = Use("吃", "苹果", "")
    firm, fruit = Usage(uses).rows("苹果", Use("买", "苹果", "手机"), ["firm", "fruit"], "")
    assert firm[1] > 0 > fruit[1]
    assert not any(Usage(uses).rows("苹果", Use("买", "苹果", "手机"), ["firm"], "own")[0])
    profiles, costs = Profiles(AliasCounts(uses)), Wording([]).costs()[0]
    unseen = profiles.fit(["firm"] * 2, TermBags(["苹果"] * 2), TermBags([""] * 2), costs, ["", "own"])[0]
    assert unseen.tolist() == [0, 1]


def test_the_usage_prior_follows_the_words_beside_a_mention(linking_settings):
    posts = [("左[苹果]", "fruit"), ("左[苹果]很甜", "fruit"), ("右[苹果]", "firm")]
    run = train_on(posts, linking_settings, reranks=False)
    answers = [link(run, "右[苹果]", baseline={f"{kind}_weight": 1000})[0] for kind in ("prior", "usage")]
    assert [answer.entity for answer in answers] == ["fruit", "firm"]


def test_a_domain_is_told_by_its_names():
    old = base_of("甲", "乙", "丙", "丁")
    assert is_same_domain(old, base_of("甲")) and is_same_domain(old, base_of(*"甲乙丙丁戊己庚辛壬癸"))
    assert not is_same_domain(old, base_of("甲", "戊", "己"))


def test_in_another_domain_names_and_descriptions_decide(ranker_run):
    entries = [
        {"id": "part", "name": "部分肝切除术"},
        {"id": "lung", "name": "肺部分切除术"},
        {"id": "planet", "name": "Mercury", "description": "a planet near the Sun"},
        {"id": "metal", "name": "Mercury", "description": "a liquid metal"},
    ]
    kb = write_jsonl(Path("other.jsonl"), entries)
    answers = link(ranker_run, "[肝切除术部分]", "The metal [mercury] is liquid", "[黄河]", kb=kb)
    assert [answer.entity for answer in answers] == ["part", "metal", "NIL"]
    assert sum(candidate.score for candidate in answers[0].candidates) == pytest.approx(1, abs=1e-4)
    [learned] = link(ranker_run, "[肝切除术部分]", kb=kb, baseline={"adapt": False})
    assert learned.candidates != answers[0].candidates


def test_a_model_of_a_newer_format_is_refused(ranker_run):
    run = Path(shutil.copytree(ranker_run, "newer"))
    (run / "model" / "ranker.json").write_text(json.dumps({"format_version": 4}))
    with pytest.raises(UserError, match="newer release"):
        workflows.predict(run=run, input=write_jsonl(Path("in.jsonl"), world.documents()))


def test_a_name_that_recurs_is_retrieved_and_compared_once(monkeypatch):
    calls, names = [], base_of("Париж", "Парма")
    gather, compare = Retriever._gather, Comparer.compare
    monkeypatch.setattr(Retriever, "_gather", lambda *a: calls.append("gathered") or gather(*a))
    monkeypatch.setattr(Comparer, "compare", lambda *a: calls.extend(q.key for q in a[1]) or compare(*a))
    first, second = ask(names, "В Париже тепло, как и всюду, но не для Парижа", "Париже", "Парижа")
    assert calls == ["gathered", "париж"]
    assert first.similarities == second.similarities and first.entities[1] == "Париж"


def test_features_do_not_depend_on_the_batch(monkeypatch):
    names = base_of("Сергей", "Сергей Леонидович Доренко", "Эхо Москвы", "Москва", "苹果汁")
    mentioned = "Сергей Доренко", "Эхе Москвы", "Москвы", "Сергея", "苹果", "?"
    together = ask(names, text := ", ".join(mentioned), *mentioned)
    monkeypatch.setattr(features, "BATCH_CHARACTERS", 1)
    for first, second in zip(together, ask(names, text, *mentioned), strict=True):
        np.testing.assert_array_equal(first.features, second.features)


def test_bags_are_compared_row_by_row():
    own = Bags(["ab", "", "ab", "cz"], lambda word: dict.fromkeys(word, 1))
    other = Bags(["b", "a", "ca", ""], lambda word: {letter: n for n, letter in enumerate(word, start=2)})
    assert (weights := own.weights_in(other)).tolist() == [0, 2, 3, 0, 0, 0]
    assert own.sum(weights).tolist() == own.max(weights).tolist() == [2, 0, 3, 0]
    assert own.mean(own.absent_from(other)).tolist() == [0.5, 0, 0.5, 1]
