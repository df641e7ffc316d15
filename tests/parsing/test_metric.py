"""The scores, against the rules of Naeval and of the CoNLL 2018 script."""

import random
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.evaluation import Evaluation
from baselines.parsing.metric import same_morphology
from baselines.parsing.records import Analysis, is_tree
from baselines.parsing.task import ParsingTask

TASK = ParsingTask("parsing")
UNIVERSAL = (
    "PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree VerbForm Mood "
    "Tense Aspect Voice Evident Polarity Person Polite"
)
FEATURES = [*UNIVERSAL.split(), "Variant", "NumForm", "Typo", "Number[psor]"]
RELATIONS = ["nsubj", "nsubj:pass", "obl", "obl:tmod", "obl:agent", "flat:name"]


def random_sentence(draw, size, like=None):
    """Give a tree's lines. Most fields are those of the lines `like`, if there are any."""
    order, lines = draw.sample(range(1, size + 1), size), []
    heads = {word: draw.choice(order[:n]) if n else 0 for n, word in enumerate(order)}
    keeps_heads = like and draw.random() < 0.5
    for n in range(size):
        features = {name: draw.choice("AB") for name in draw.sample(FEATURES, draw.randrange(3))}
        line = [str(n + 1), f"w{n}", "_", draw.choice(["NOUN", "PROPN", "VERB"]), "_", features]
        line += [str(heads[n + 1]), draw.choice(RELATIONS), "_", "_"]
        if like:
            line[3], line[7] = (like[n][at] if draw.random() < 0.6 else line[at] for at in (3, 7))
            line[5] = features | like[n][5] if draw.random() < 0.7 else features
            line[6] = like[n][6] if keeps_heads else line[6]
        lines.append(line)
    return lines


def as_text(sentences, draw):
    blocks = []
    for lines in sentences:
        rows = [[*x[:5], "|".join(map("=".join, x[5].items())) or "_", *x[6:]] for x in lines]
        if draw.random() < 0.3:
            rows.insert(1, ["1.1", "gap", "_", "VERB", *"______"])
        if len(lines) > 1 and draw.random() < 0.3:
            rows.insert(0, ["1-2", "w0w1", *"________"])
        blocks.append("# a comment\n" + "".join("\t".join(row) + "\n" for row in rows) + "\n")
    return "".join(blocks)


def conll_2018(gold_text, predicted_text):
    """The script's rules for equal words, where precision, recall and F1 are one number."""

    def words(text):
        for line in text.splitlines():
            cells = line.split("\t")
            if line and line[0] != "#" and "." not in cells[0] and "-" not in cells[0]:
                kept = sorted(f for f in cells[5].split("|") if f.split("=")[0] in UNIVERSAL.split())
                arc = (cells[6], cells[7].split(":")[0])
                yield {"upos": cells[3], "ufeats": kept, "uas": cells[6], "conll_las": arc}

    pairs = list(zip(words(gold_text), words(predicted_text), strict=True))
    return {name: sum(a[name] == b[name] for a, b in pairs) / len(pairs) for name in pairs[0][0]}


def test_the_conll_scores_agree_with_a_plain_restatement():
    for seed in range(100):
        draw = random.Random(seed)
        gold = [random_sentence(draw, draw.randint(1, 9)) for _ in range(draw.randint(1, 5))]
        predicted = [random_sentence(draw, len(lines), lines) for lines in gold]
        texts = as_text(gold, draw), as_text(predicted, draw)
        for name, text in zip(("gold", "predicted"), texts, strict=True):
            Path(name).write_text(text, encoding="utf-8")
        examples = TASK.read_examples(Path("gold"))
        scores = Evaluation(TASK, examples, TASK.read_predictions(Path("predicted"), examples.inputs)).scores
        wanted = conll_2018(*texts)
        assert {name: scores[name] for name in wanted} == pytest.approx(wanted), seed
        assert scores["trees"] == 1


@pytest.mark.parametrize(
    ("form", "gold", "predicted", "verdict"),
    [
        ("Тула", ("PROPN", "Case=Nom"), ("NOUN", "Case=Nom"), True),
        ("дом", ("NOUN", "Animacy=Inan|Case=Nom"), ("NOUN", "Animacy=Anim|Case=Nom|Gender=Masc"), True),
        ("дом", ("NOUN", "Case=Nom"), ("NOUN", "_"), False),
        ("дом", ("NOUN", "Case=Nom"), ("ADJ", "Case=Nom"), False),
        ("даст", ("VERB", "Tense=Fut"), ("VERB", "Tense=Pres"), True),
        ("дал", ("VERB", "Tense=Past"), ("VERB", "Tense=Pres"), False),
        ("5", ("NUM", "NumForm=Digit"), ("NUM", "_"), True),
        ("Где", ("ADV", "Degree=Pos"), ("PRON", "_"), None),
        ("в", ("ADP", "_"), ("NOUN", "_"), None),
    ],
)
def test_naevals_morphology(form, gold, predicted, verdict):
    assert same_morphology(form, Analysis(*gold), Analysis(*predicted)) is verdict


@pytest.mark.parametrize(
    ("heads", "verdict"),
    [
        ([0], True),
        ([3, 0, 2], True),
        ([0, 0], False),
        ([0, 3, 2], False),
        ([0, 2], False),
        ([0, None], False),
    ],
)
def test_what_a_tree_is(heads, verdict):
    assert is_tree(heads) is verdict


GOLD = """
    1  Дом  _  NOUN  _  Case=Nom  2  nsubj:pass  _  _
    2  продан  _  VERB  _  _  0  root  _  _
    3  .  _  PUNCT  _  _  2  punct  _  _
"""
PREDICTED = """
    1  Дом  _  NOUN  _  Case=Acc  2  nsubj  _  _
    2  продан  _  VERB  _  _  0  root  _  _
    3  .  _  PUNCT  _  _  0  punct  _  _
"""


def test_naevals_las_needs_the_whole_relation_and_the_review_shows_it(saved):
    examples = TASK.read_examples(saved("gold.conllu", GOLD))
    predictions = TASK.read_predictions(saved("mine.conllu", PREDICTED), examples.inputs)
    evaluation = Evaluation(TASK, examples, predictions)
    assert evaluation.scores == pytest.approx(
        {
            "las": 1 / 3,
            "uas": 2 / 3,
            "morphology": 0.5,
            "upos": 1,
            "ufeats": 2 / 3,
            "conll_las": 2 / 3,
            "trees": 0,
        }
    )
    [mistake] = TASK.review(examples, predictions, evaluation.rows)
    assert mistake.summary == "wrong arcs: 2, wrong tags: 1, not a tree"
    assert "[Дом | missed NOUN Case=Nom nsubj:pass of продан] продан" in str(mistake)
    _, relations = TASK.metric.breakdowns(evaluation.rows.values())
    assert sorted(relations.rows) == [["nsubj:pass", 0, 0, 0, 1], ["punct", 0, 0, 0, 1], ["root", 1, 1, 1, 1]]


def test_a_gold_with_no_heads_scores_only_the_tags(saved):
    gold = saved("gold.conllu", "1  Дом  _  NOUN  _  Case=Nom  _  _  _  _")
    scores = workflows.evaluate(task="parsing", baseline="chain", gold=gold)["scores"]
    assert scores == {"morphology": 0, "upos": 1, "ufeats": 0}


@pytest.mark.parametrize(("relation", "headline"), [("_", "uas"), ("root", "las")])
def test_las_counts_only_the_arcs_that_have_a_relation(relation, headline, saved):
    gold = saved("gold.conllu", f"1  a  _  X  _  _  0  {relation}  _  _\n2  b  _  X  _  _  1  _  _  _\n")
    scored = workflows.evaluate(task="parsing", baseline="chain", gold=gold)
    assert TASK.metric.headline(scored["scores"]) == headline
    assert scored["scores"][headline] == 1
    assert "las:labelled-arcs" in scored["signature"]
