import numpy as np
import pytest

from baselines.ner.models.pooling import pool_mentions

TAGS = ["O", "B-ORG", "I-ORG"]
CLEAR, DOUBTFUL = [0.02, 0.49, 0.49], [0.6, 0.3, 0.1]


def pooled(words, share):
    return np.exp(pool_mentions(np.log([CLEAR, DOUBTFUL], dtype=np.float32), words, TAGS, share))


def test_repeats_share_their_type_but_not_their_boundaries():
    expected = [[0.165, 0.4175, 0.4175], [0.455, 0.545 * 3 / 4, 0.545 / 4]]
    np.testing.assert_allclose(pooled(["Зенит", "Зенит"], 0.5), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("words", "share"), [("Зенит Зенит", 0), ("Зенит зенит", 0.5), ("банк банк", 0.5), ("Зенит Луч", 0.5)]
)
def test_other_words_keep_their_scores(words, share):
    np.testing.assert_allclose(pooled(words.split(), share), [CLEAR, DOUBTFUL], rtol=1e-5)
