"""Word vectors in navec's archive, which its own package reads."""

import tarfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.corpora.natasha import NEWS_VECTORS, in_natasha

NOT_WORDS = ("<unk>", "<pad>")


class Quantised(NamedTuple):
    """Each part of a vector is one of a few centroids. Unpacked, the table is twelve times as large."""

    indexes: NDArray[np.uint8]  # (words, parts)
    centroids: NDArray[np.float32]  # (parts, centroids, numbers in a part)

    def unpack(self, rows: int | slice = slice(None)) -> NDArray[np.float32]:
        parts: NDArray[Any] = self.centroids[np.arange(len(self.centroids)), self.indexes[rows]]
        return parts.reshape(*parts.shape[:-2], -1)


def news_vectors() -> Path:
    return in_natasha(NEWS_VECTORS)


def read_navec(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    words, vectors = read_quantised(path)
    return words, vectors.unpack()


def read_quantised(path: Path) -> tuple[list[str], Quantised]:
    """Give the commonest words first."""
    from navec import navec  # a kit for an offline machine may leave it out

    class Bare(navec.PQ):  # type: ignore[misc]
        def precompute(self) -> None:
            """navec's own computes every vector's length, in four times the archive's memory."""

    try:
        with navec.Tar(path) as tar:
            navec.Meta.check_protocol(navec.Meta.from_file(tar.load(navec.META)).protocol)
            vocabulary, pq = navec.Vocab.from_file(tar.load(navec.VOCAB)), Bare.from_file(tar.load(navec.PQ_))
    except (tarfile.TarError, KeyError):
        raise ValueError("a .tar must be navec's archive, with meta.json, vocab.bin and pq.bin") from None
    if not np.isfinite(pq.codes).all():
        raise ValueError("they have NaN or infinity")
    words = [word for word in vocabulary.top() if word not in NOT_WORDS]
    return words, Quantised(pq.indexes[[vocabulary[word] for word in words]], pq.codes)
