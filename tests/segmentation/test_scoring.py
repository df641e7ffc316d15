"""The scores, under CoNLL 2018's rules and Naeval's."""

import random
import unicodedata
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.evaluation import Evaluation
from baselines.corpora.treebanks import SOURCES
from baselines.segmentation.naeval import naevals_form
from tests.publishing.test_bundle import Site, zipped
from tests.runs import present
from tests.segmentation.treebanks import SAMPLE, TASK, block, row, write

PUBLISHED = {  # razdel's token errors, sentence errors, token F1 and sentence F1
    "gsd": (103.19889, 53.87205, 0.92644, 0.91329),
    "pud": (6.15603, 8.0, 0.99264, 0.98952),
    "taiga": (37.61249, 105.67515, 0.95743, 0.70734),
}
NAMES = ("token_errors", "sentence_errors", "token_f1", "sentence_f1")


def evaluation(gold, predictions):
    examples = TASK.read_examples(gold)
    return Evaluation(TASK, examples, TASK.read_predictions(predictions, examples.inputs))


def conll2018_spans(text):
    """The script's reading: only forms count, without their spaces, and a range stands for its words."""
    tokens, sentences, index = [], [], 0
    for sentence in filter(None, text.split("\n\n")):
        first, covered = index, 0
        for id, form, *_ in (line.split("\t") for line in sentence.split("\n") if not line.startswith("#")):
            if "." in id or ("-" not in id and int(id) <= covered):
                continue
            covered = int(id.split("-")[-1])
            size = sum(unicodedata.category(character) != "Zs" for character in form)
            tokens.append((index, index := index + size))
        sentences.append((first, index))
    return {"token": tokens, "sentence": sentences}


def conll2018_correct(gold, system):
    """The script's count, which walks along both lists."""
    correct = g = s = 0
    while g < len(gold) and s < len(system):
        if system[s][0] < gold[g][0]:
            s += 1
        elif gold[g][0] < system[s][0]:
            g += 1
        else:
            correct += gold[g][1] == system[s][1]
            g, s = g + 1, s + 1
    return correct


def random_treebank(characters, rng):
    """Cut the characters at random. Each file has spaces, ranges and empty nodes in places of its own."""
    lines, id, form = [], 1, ""
    for number, character in enumerate(characters, start=1):
        form += rng.choice(["", "", "", " ", "\u00a0"]) * bool(form) + character
        if rng.random() < 0.4 and number < len(characters):
            continue
        misc = rng.choice(["_", "SpaceAfter=No"])
        if rng.random() < 0.15:
            lines += [row(f"{id}-{id + 1}", form, misc), row(id, "de"), row(id + 1, "le")]
            id += 1
        else:
            lines.append(row(id, form, misc))
        lines += [row(f"{id}.1", "elided")] * (rng.random() < 0.1)
        id, form = id + 1, ""
        if rng.random() < 0.4 or number == len(characters):
            lines, id = [*lines, "\n", *["# newdoc\n"] * (rng.random() < 0.2 and number < len(characters))], 1
    return "".join(lines)


def test_the_f1_scores_agree_with_a_restatement_of_conll_2018():
    rng, seen = random.Random(2018), set()
    for _ in range(150):
        characters = rng.choices("аб._#1🙂\u0301", k=rng.randint(1, 120))
        texts = [random_treebank(characters, rng) for _ in range(2)]
        for name, text in zip(("gold", "system"), texts, strict=True):
            Path(name).write_text(text, encoding="utf-8")
        scores = evaluation(Path("gold"), Path("system")).scores
        gold, system = map(conll2018_spans, texts)
        for level in gold:
            correct = conll2018_correct(gold[level], system[level])
            assert scores[f"{level}_precision"] == pytest.approx(correct / len(system[level]))
            assert scores[f"{level}_recall"] == pytest.approx(correct / len(gold[level]))
            assert scores[f"{level}_f1"] == pytest.approx(2 * correct / len(gold[level] + system[level]))
            seen.add(scores[f"{level}_f1"])
    assert len(seen) > 100


def test_errors_in_running_text_are_counted_by_gap_and_shown_in_place():
    gold = write("gold.conllu", "Жил в г. Туле|.", "Кто-то ушёл|.", "Всё")
    result = evaluation(gold, mine := write("mine.conllu", "Жил в г|.", "Туле|.", "Кто-то ушёл. Всё"))
    assert result.scores["token_errors"] == 1000 * 2 / (6 + 1)  # the gaps between sentences do not count
    assert result.scores["sentence_errors"] == 1000 * 2 / (2 + 1)
    assert result.signature.startswith("segmentation|conll2018-f1|errors:running-text|")
    examples = TASK.read_examples(gold)
    [mistake] = TASK.review(examples, TASK.read_predictions(mine, examples.inputs), result.rows)
    assert mistake.loss == 4
    assert "Жил в г.[¦ | spurious sentence] Туле." in str(mistake)
    assert "ушёл[¦ | missed token]. Всё" in str(mistake)


def test_one_file_is_one_input_and_many_units():
    gold = write("gold.conllu", *["Да|."] * 25)
    assert len(TASK.read_examples(gold).inputs) == 1
    rows = evaluation(gold, gold).rows
    assert {unit: row["sentence/correct"] for unit, row in rows.items()} == {
        "1, sentences 1-10": 10,
        "1, sentences 11-20": 10,
        "1, sentences 21-25": 5,
    }


def test_naevals_windows_overlap_and_leave_out_citations_and_open_sentences():
    dropped = ["без точки", "↑ Сноска|.", "Там же — С. 5|.", "Книга — M.|: Наука|."]
    examples = naevals_form(TASK.read_examples(write("gold", *dropped, *(f"{n}|." for n in range(12)))))
    texts = {kind: [r.text for r in examples.inputs if r.kind == kind] for kind in ("window", "sentence")}
    assert texts["window"] == ["0. 1. 2. 3. 4. 5. 6. 7. 8. 9.", "9. 10. 11."]
    assert len(texts["sentence"]) == 16
    assert examples.gold["window-2"] == (((0, 1), (1, 2)), ((3, 5), (5, 6)), ((7, 9), (9, 10)))


def test_a_file_gets_naevals_errors_only_if_it_answers_naevals_texts(segmenter_run, caplog):
    data = ["task=segmentation", "dataset=taiga", f"dataset.path={SAMPLE}"]
    own = workflows.evaluate(*data, baseline="razdel")
    assert "errors:naeval" in own["signature"]
    for split in ("all", "test"):
        workflows.predict(*data, baseline="razdel", split=split, output=f"{split}.conllu")
    assert workflows.evaluate(*data, predictions="all.conllu") == own
    partial = workflows.evaluate(*data, predictions="test.conllu")["scores"]
    assert partial == {name: value for name, value in own["scores"].items() if "errors" not in name}
    assert "only the F1 scores" in caplog.text
    workflows.report("test.conllu", segmenter_run, *data, cost=False, output="report.html")
    assert "spurious" in Path("report.html").read_text(encoding="utf-8")


def test_training_on_the_dev_file_does_not_taint_naevals_form(caplog):
    run = workflows.train(task="segmentation", dataset="taiga", **{"dataset.path": SAMPLE})
    workflows.evaluate(run=run, split="all")
    assert "optimistic" not in caplog.text
    workflows.evaluate(run=run, split="dev")
    assert "optimistic" in caplog.text


@pytest.mark.slow
def test_a_bundle_hides_the_boundaries_and_scores_with_no_libraries(refusal):
    site = Site(task="segmentation", gold=write("gold.conllu", "Жил в г. Туле|.", "Всё|!"))
    assert site.inputs().read_text(encoding="utf-8").partition(", ")[2] == '"text": "Жил в г. Туле. Всё!"}\n'
    scores = site.submit(zipped({"mine.conllu": block("Жил в г. Туле|. Всё|!")}))
    assert (scores["token_f1"], scores["sentence_f1"]) == (1, 0)
    assert "split=test" in refusal("bundle", "task=segmentation", "dataset=taiga", f"dataset.path={SAMPLE}")


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLISHED)
def test_razdel_gets_its_figures(name):
    present(SOURCES[name]["test"].location)
    scores = workflows.evaluate(task="segmentation", baseline="razdel", dataset=name)["scores"]
    assert [scores[name] for name in NAMES] == pytest.approx(PUBLISHED[name], abs=1e-5)
