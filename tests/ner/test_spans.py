import copy
import pickle
from itertools import pairwise, product

import numpy as np
import pytest

from baselines.ner import bio
from baselines.ner.formats.corpora import QUOTES
from baselines.ner.models import viterbi
from baselines.ner.spans import Entity, Span, flatten, trim_both

TOKENS = [(0, 2), (3, 5), (6, 8), (9, 11)]


def test_an_entity_is_a_span_with_its_text_and_score():
    entity, span = Entity(0, 5, "PER", "Чехов", 0.9), Span(0, 5, "PER")
    assert (tuple(entity), entity, hash(entity)) == ((0, 5, "PER"), span, hash(span))
    for same in (entity, copy.deepcopy(entity), pickle.loads(pickle.dumps(entity)), entity._replace()):
        assert repr(same) == "Entity(start=0, stop=5, type='PER', text='Чехов', score=0.9)"
    assert entity._replace(stop=3)._asdict() == {
        "start": 0,
        "stop": 3,
        "type": "PER",
        "text": "",
        "score": 0.9,
    }


@pytest.mark.parametrize(
    ("spans", "kept"),
    [
        ([(4, 6, "A"), (0, 4, "B")], [(0, 4, "B"), (4, 6, "A")]),
        ([(0, 2, "A"), (0, 5, "B")], [(0, 5, "B")]),
        ([(1, 9, "A"), (0, 2, "B")], [(0, 2, "B")]),
        ([(0, 2, "B"), (0, 2, "A")], [(0, 2, "B")]),
    ],
)
def test_flatten(spans, kept):
    assert flatten(map(Span._make, spans)) == kept


@pytest.mark.parametrize(("text", "left"), [("«Лукойл»", "Лукойл"), ("ОАО «Лукойл»", "ОАО «Лукойл»")])
def test_quotes_go_only_in_pairs(text, left):
    start, stop, _ = trim_both(Span(0, len(text), "ORG"), text, QUOTES)
    assert text[start:stop] == left


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("B-A I-A O B-B", [(0, 5, "A"), (9, 11, "B")]),
        ("B-A B-A O O", [(0, 2, "A"), (3, 5, "A")]),
        ("O B-A-1 I-A-1 O", [(3, 8, "A-1")]),
        ("O O O O", []),
    ],
)
def test_tags_and_spans_agree(tags, spans):
    assert list(bio.tags_to_spans(tags.split(), TOKENS)) == spans
    assert bio.spans_to_tags(map(Span._make, spans), TOKENS) == tags.split()


def test_iob1_opens_a_span_with_i():
    assert bio.tags_to_spans(["I-A", "I-B", "O", "I-B"], TOKENS) == ((0, 2, "A"), (3, 5, "B"), (9, 11, "B"))


@pytest.mark.parametrize("seed", range(40))
def test_viterbi_finds_what_trying_every_sequence_finds(seed):
    tags = bio.tag_set("AB")
    scores = np.random.default_rng(seed).normal(size=(5, len(tags)))
    scores[:, 0] += seed % 3  # O often leads, by a little or by much

    def well_formed(path):
        pairs = pairwise(["O", *path])
        return path[3][0] != "I" and all(b[0] != "I" or a[2:] == b[2:] for a, b in pairs)

    paths = filter(well_formed, product(tags, repeat=5))
    best = max(
        paths, key=lambda path: sum(row[tags.index(tag)] for row, tag in zip(scores, path, strict=True))
    )
    assert viterbi.best_tags(scores, tags, fresh={3}) == list(best)
