"""Word vectors in navec's archive, which its own package reads."""

import tarfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from baselines.corpora.natasha import NEWS_VECTORS, in_natasha

NOT_WORDS = ("<unk>", "<pad>")


def news_vectors() -> Path:
    return in_natasha(NEWS_VECTORS)


def read_navec(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """Give the commonest words first."""
    from navec import Navec  # a kit for an offline machine may leave it out

    try:
        navec = Navec.load(path)
    except (tarfile.TarError, KeyError):
        raise ValueError("a .tar must be navec's archive, with meta.json, vocab.bin and pq.bin") from None
    words = [word for word in navec.vocab.top() if word not in NOT_WORDS]
    return words, navec.pq.sampled([navec.vocab[word] for word in words]).unpack()
