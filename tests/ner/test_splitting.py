import json
import random
import re

import pytest

from baselines.ner.spans import Span, to_token_spans
from baselines.ner.splitting import Splitter


def labelled(marked):
    """Take the spans of a text from its square brackets."""
    found = enumerate(re.finditer(r"\[.*?]", marked))
    spans = tuple(Span(m.start() - 2 * n, m.end() - 2 * n - 2, "A") for n, m in found)
    return re.sub(r"[\[\]]", "", marked), spans


@pytest.mark.parametrize(
    ("training", "pieces"),
    [
        ("[Санкт-Петербург] - город", "Нью-Йорк|,|Уфа"),
        ("在[北京]", "用|iPhone|15|，|在|東|京|タ|ワ|ー|。"),
        ("在 [北 京] 的 [I B M]", "在|N|B|A|的|2|0|年"),
        ("在 [北 京] 的 [IBM]", "在|NBA|的|20|年"),
        ("ไป[กรุงเทพ]", "ที่|ภู|เ|ก็|ต"),
        ("a [London]-based firm", "Paris|-|born"),
        ("a [London] - based firm", "Paris|-|born"),
        ("[서울]에서", "부산|에서"),
        ("و[مصر]", "و|لبنان"),
        ("[Berlin]s Bürger", "Hamburg|s"),
        ("[Чехо]в, [Попов], [Серов], [Котов], [Носов], [Титов]", "Чехо|в|,|Иванов"),
    ],
)
def test_the_training_data_decides_the_splits(training, pieces):
    text = pieces.replace("|", "")
    tokens = Splitter().fitted([labelled(training)]).tokenize(text)
    assert "|".join(text[start:stop] for start, stop in tokens) == pieces


@pytest.mark.parametrize("seed", range(20))
def test_every_training_span_is_made_of_whole_tokens_even_after_more_training(seed):
    draw, splitter = random.Random(seed), Splitter()
    for _ in range(2):
        documents = []
        for _ in range(20):
            text = "".join(draw.choices("aaabbя1  -.'北京。กิé😀", k=30))
            edges = sorted(draw.sample(range(31), 8))
            bounds = zip(edges[::2], edges[1::2], strict=True)
            documents.append((text, [Span(a, b, "A") for a, b in bounds if text[a] != " " != text[b - 1]]))
        splitter = Splitter.from_record(json.loads(json.dumps(splitter.fitted(documents).to_record())))
        for text, spans in documents:
            assert len(to_token_spans(spans, splitter.tokenize(text))) == len(spans)
