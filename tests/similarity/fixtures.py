import pytest

from tests.similarity import world


@pytest.fixture(scope="session")
def word_pairs(tmp_path_factory):
    return world.write_pairs(tmp_path_factory.mktemp("similarity") / "pairs.csv")


@pytest.fixture(scope="session")
def word_pair_vectors(word_pairs):
    return world.write_vectors(word_pairs.with_name("vectors.txt"), world.vectors())
