"""Word vectors in navec's archive, which its own package reads."""

import tarfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError

NEWS = "data/emb/navec_news_v1_1B_250K_300d_100q.tar"
NOT_WORDS = ("<unk>", "<pad>")


def in_natasha(path: str, purpose: str) -> Path:
    """Find a file that the package natasha ships, without importing it."""
    if not ((spec := find_spec("natasha")) and spec.origin):
        raise UserError(f"{purpose} needs the package natasha. Run: pip install natasha")
    return Path(spec.origin).parent / path


def news_vectors() -> Path:
    return in_natasha(NEWS, "Reading navec's news vectors")


def read_navec(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """Give the commonest words first."""
    from navec import Navec  # a kit for an offline machine may leave it out

    try:
        navec = Navec.load(path)
    except (tarfile.TarError, KeyError):
        raise ValueError("a .tar must be navec's archive, with meta.json, vocab.bin and pq.bin") from None
    words = [word for word in navec.vocab.top() if word not in NOT_WORDS]
    return words, navec.pq.sampled([navec.vocab[word] for word in words]).unpack()
