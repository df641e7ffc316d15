"""Word vectors by gensim: trained on a corpus, or read from the user's file."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from gensim.models import KeyedVectors, Word2Vec
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.core.reading import encoding_of
from baselines.wsi.corpus import Corpus
from baselines.wsi.text import normalize


def skip_gram(corpus: Corpus, *, epochs: int, **options: Any) -> Any:
    """Train on torch's number of threads, seeded by its generator. With no epochs, only build the model."""
    seed = int(torch.randint(2**31 - 1, ()))
    model = Word2Vec(sg=1, min_count=1, workers=torch.get_num_threads(), seed=seed, **options)
    model.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    if epochs:
        model.train(corpus, total_words=int(corpus.counts.sum()), epochs=epochs)
    return model


def read_vectors(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """Read word2vec's format, binary if the name has .bin. Tags, as in замок_NOUN, are dropped."""
    encoding = "utf-8-sig" if encoding_of(path) == "utf-8" else encoding_of(path)
    try:
        vectors = KeyedVectors.load_word2vec_format(
            path, binary=".bin" in path.name.lower(), encoding=encoding
        )
    except (OSError, ValueError, EOFError) as error:
        raise UserError(
            f"Could not read the vectors in {path}: {error}\nbaseline.vectors takes what gensim's "
            "`save_word2vec_format` writes, with .bin in the name if it is binary. "
            "If it is not UTF-8, name its encoding with encoding=."
        ) from None
    rows: dict[str, int] = {}
    for row, key in enumerate(vectors.index_to_key):
        rows.setdefault(normalize(key.rpartition("_")[0] or key), row)  # the first is the commonest
    return list(rows), vectors.vectors[list(rows.values())]
