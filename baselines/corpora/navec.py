"""Word vectors in navec's archive, which its own package reads."""

import tarfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError

NEWS = "data/emb/navec_news_v1_1B_250K_300d_100q.tar"
NOT_WORDS = ("<unk>", "<pad>")


def news_vectors() -> Path:
    """Find the vectors that the package natasha ships, without importing it."""
    if not ((spec := find_spec("natasha")) and spec.origin):
        raise UserError("navec's news vectors need `pip install natasha==1.6.0`. Or name other vectors.")
    return Path(spec.origin).parent / NEWS


def read_navec(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """Give the commonest words first."""
    try:
        from navec import Navec
    except ModuleNotFoundError:
        raise UserError(f"Reading {path} needs `pip install navec`.") from None
    try:
        navec = Navec.load(path)
    except (tarfile.TarError, KeyError):
        raise ValueError("a .tar must be navec's archive, with meta.json, vocab.bin and pq.bin") from None
    words = [word for word in navec.vocab.top() if word not in NOT_WORDS]
    return words, navec.pq.sampled([navec.vocab[word] for word in words]).unpack()
