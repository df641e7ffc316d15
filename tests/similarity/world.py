"""Three topics of words. Two words are related if they have the same topic, which their vectors show."""

import random
from itertools import product

import numpy as np

from baselines.core.files.tables import write_table

TOPICS = [["кот", "кошка", "котенок"], ["река", "речка", "ручей"], ["дом", "домик", "здание"]]
WORDS = [word for topic in TOPICS for word in topic]


def vectors():
    noise = np.random.default_rng(0).normal(0, 0.05, (len(WORDS), 4))
    return dict(zip(WORDS, (np.eye(4)[:3].repeat(3, axis=0) + noise).astype(np.float32), strict=True))


def write_pairs(path):
    numbered = product(enumerate(WORDS), repeat=2)
    rows = [(first, second, int(m // 3 == n // 3)) for (m, first), (n, second) in numbered if m != n]
    write_table(path, [("word1", "word2", "sim"), *rows], ".csv", ",")
    return path


def write_vectors(path, table):
    lines = (f"{key} {' '.join(map(str, vector))}\n" for key, vector in table.items())
    path.write_text("".join(lines), encoding="utf-8")
    return path


def write_navec(path):
    """Each word is its own centroid, so the quantisation loses nothing."""
    from navec import Navec
    from navec.meta import Meta
    from navec.pq import PQ
    from navec.vocab import Vocab

    codes, size = np.array(list(vectors().values()))[None], len(WORDS)
    quantised = PQ(size, 4, 1, size, np.arange(size, dtype=np.uint8)[:, None], codes)
    Navec(Meta("tiny"), Vocab(WORDS, list(range(size, 0, -1))), quantised).dump(path)
    return path


def write_corpus(path):
    draw = random.Random(0)
    filler = [
        [f"{topic[0]}{first}{second}" for first, second in product("бвгдж", repeat=2)] for topic in TOPICS
    ]
    lines = (" ".join(draw.choices(TOPICS[n % 3] + filler[n % 3], k=20)) for n in range(900))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
