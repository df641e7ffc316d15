"""Scoring a parse that has its own words and sentences, against CoNLL 2018's official scorer."""

import io
import json
import random
import subprocess
import sys
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest
from udtools import udeval

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.evaluation import Evaluation
from baselines.parsing.task import ParsingTask

TASK = ParsingTask("parsing")
OFFICIAL = {"uas": "UAS", "conll_las": "LAS", "upos": "UPOS", "ufeats": "UFeats"}
OFFICIAL |= {"word_f1": "Words", "token_f1": "Tokens", "sentence_f1": "Sentences"}
GOLD = """
    1  Voy  _  VERB  _  _  0  root  _  _
    2-3  al  _  _  _  _  _  _  _  _
    2  a  _  ADP  _  _  4  case  _  _
    3  el  _  DET  _  _  4  det  _  _
    4  mar  _  NOUN  _  _  1  obl  _  SpaceAfter=No
    5  .  _  PUNCT  _  _  1  punct  _  _

    1  Ven  _  VERB  _  _  0  root  _  _

"""
MINE = """
    1  Voy  _  VERB  _  _  0  root  _  _
    2  al  _  ADP  _  _  3  case  _  _
    3  mar  _  NOUN  _  _  1  obl  _  _
    4  .  _  PUNCT  _  _  2  punct  _  _
    5  Ven  _  VERB  _  _  1  parataxis  _  _

"""


def random_file(draw, text, token_ends, sentence_ends):
    """Few letters and labels, so that forms repeat within a multiword token, and answers are often right."""
    blocks = []
    for start, stop in pairwise(sorted({0, *sentence_ends, len(text)})):
        lines, words = [], []
        for a, b in pairwise(sorted({start, *(n for n in token_ends if start < n < stop), stop})):
            forms = [" ".join(text[a:b]) if draw.random() < 0.1 else text[a:b]]
            if draw.random() < 0.25:
                parts = draw.choices([text[a], text[b - 1], text[a:b], "a", "B"], k=draw.randint(2, 3))
                lines.append([f"{len(words) + 1}-{len(words) + len(parts)}", *forms, *"________"])
                forms = parts
            for form in forms:
                feats = draw.choice(["_", "Case=Nom", "Case=Nom|Typo=Yes"])
                relation = draw.choice(["obl", "obl:tmod", "det"])
                words.append(
                    [str(len(words) + 1), form, "_", draw.choice("XY"), "_", feats, "", relation, *"__"]
                )
                lines.append(words[-1])
        order = words[:: draw.choice([1, 1, -1])]
        for n, word in enumerate(order):
            word[6] = draw.choice([order[n - 1], order[n - 1], order[0]])[0] if n else "0"
        blocks.append("".join("\t".join(line) + "\n" for line in lines) + "\n")
    return "".join(blocks)


def scored(gold, mine):
    examples = TASK.read_examples(Path(gold))
    return Evaluation(TASK, examples, TASK.read_predictions(Path(mine), examples.inputs))


def test_the_scores_equal_udevals_whatever_the_tokens_and_the_sentence_breaks():
    aligned = 0
    for seed in range(300):
        draw = random.Random(seed)
        text = "".join(draw.choices("abA", k=draw.randint(12, 40)))
        ends = [{n for n in range(1, len(text)) if draw.random() < share} for share in (0.5, 0.1)]
        changed = [own ^ set(draw.sample(range(1, len(text)), draw.randrange(4))) for own in ends]
        files = {
            "gold.conllu": random_file(draw, text, *ends),
            "mine.conllu": random_file(draw, text, *changed),
        }
        for name, content in files.items():
            Path(name).write_text(content, encoding="utf-8")
        official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(c), n, {}) for n, c in files.items()))
        ours = scored(*files)
        aligned += "words:aligned" in ours.signature
        scores = {name: ours.scores.get(name, 1) for name in OFFICIAL}
        assert scores == pytest.approx({name: official[key].f1 for name, key in OFFICIAL.items()}), seed
    assert aligned > 290


def test_an_aligned_score_is_an_f1_and_says_so(saved):
    gold, mine = saved("gold.conllu", GOLD), saved("mine.conllu", MINE)
    result = workflows.evaluate(task="parsing", gold=gold, predictions=mine, details="kept")
    assert result["scores"] == pytest.approx(
        {"las": 4 / 11, "uas": 4 / 11, "conll_las": 4 / 11, "upos": 8 / 11, "ufeats": 8 / 11, "trees": 1}
        | {"morphology": 6 / 7, "word_f1": 8 / 11, "token_f1": 1, "sentence_f1": 0}
    )
    own = workflows.evaluate(task="parsing", gold=gold, predictions=gold)
    assert "|words:gold|" in own["signature"]
    assert "word_f1" not in own["scores"]
    assert result["signature"] == own["signature"].replace("words:gold", "words:aligned")
    assert Path("kept/predictions.conllu").read_bytes() == mine.read_bytes()
    assert "cut otherwise" in Path("kept/errors.jsonl").read_text(encoding="utf-8")


def test_gold_with_only_tags_scores_only_tags(saved):
    gold = saved("gold.conllu", "1  Voy  _  VERB  _  _  _  _  _  _\n2  almar.Ven  _  X  _  _  _  _  _  _\n")
    scores = scored(gold, saved("mine.conllu", MINE)).scores
    assert (scores["upos"], {"las", "uas", "trees"} & scores.keys()) == (pytest.approx(2 / 7), set())


def test_a_parse_of_raw_text_gets_intervals_and_compares_only_with_its_like(saved):
    gold, mine = saved("gold.conllu", GOLD), saved("mine.conllu", MINE)
    saved("posts.csv", "text\nVoy al mar.\nVen\n")
    workflows.predict(task="parsing", baseline="chain", input="posts.csv", output="chain.csv")
    [comparison] = workflows.compare(mine, "chain.csv", task="parsing", gold=gold)
    assert "words:aligned" in comparison["signature"]
    assert comparison["scores"]["sentence_f1"]["second"] == 1
    low, high = comparison["scores"]["las"]["interval"]
    assert low <= comparison["scores"]["las"]["difference"] <= high
    workflows.report(mine, "chain.csv", gold, task="parsing", gold=gold, output="report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "words:aligned" in page
    assert "words:gold" in page
    with pytest.raises(UserError, match="do not compare"):
        workflows.compare(mine, gold, task="parsing", gold=gold)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            MINE + MINE.replace("mar", "mal"),
            "line 8: after 'Voyalmar.VenVoyalma' comes 'l.Ven', where .* 'r.Ven'",
        ),
        (MINE, "line 1: after 'Voyalmar.Ven' comes nothing"),
        (MINE + MINE.replace("3  case", "9  case"), "line 9: the head is '9'"),
        (MINE + MINE.replace("4  .", "7  ."), "line 11: the word's id is 7"),
    ],
)
def test_a_parse_that_cannot_be_aligned_is_refused_at_its_line(text, message, saved):
    with pytest.raises(UserError, match=f"mine.conllu, {message}"):
        scored(saved("gold.conllu", GOLD * 2), saved("mine.conllu", text))


def test_a_submission_keeps_the_words_that_its_inputs_give(saved):
    gold, mine = saved("gold.conllu", GOLD), saved("mine.conllu", MINE)
    assert (
        "Keep the inputs' words"
        in workflows.validate(task="parsing", input=gold, predictions=mine)[0].message
    )
    assert not workflows.validate(task="parsing", gold=gold, predictions=mine)
    assert not workflows.validate(task="parsing", input=saved("a.txt", "Voy al mar. Ven"), predictions=mine)


@pytest.mark.slow
def test_a_competition_ranks_no_aligned_score_beside_the_others(saved):
    gold = saved("gold.conllu", "    # newdoc" + GOLD)
    zipfile.ZipFile(workflows.bundle(task="parsing", gold=gold, output="contest.zip")).extractall(".")
    for name, folder in {"scoring_program": "program", "public_reference": "in/ref"}.items():
        zipfile.ZipFile(f"{name}.zip").extractall(folder)
    for folder in ("in/res", "out", "teams"):
        Path(folder).mkdir()
    saved("in/res/submission.conllu", MINE)
    command = [sys.executable, "-S", "-E", "program/score.py", "in", "out"]
    assert (
        "Keep the inputs' words"
        in subprocess.run(command, capture_output=True, text=True, check=False).stderr
    )
    saved("teams/owls.conllu", MINE), saved("teams/gulls.conllu", GOLD)
    board = workflows.leaderboard("teams", bundle="contest.zip")
    assert list(board.messages) == ["owls"]
    assert "Keep the inputs' words" in json.dumps(board.messages)
