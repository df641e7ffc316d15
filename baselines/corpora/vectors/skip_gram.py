"""Training word vectors on a corpus, with gensim."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from gensim.models import Word2Vec
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from baselines.core.errors import UserError
from baselines.corpora.corpus import Corpus
from baselines.corpora.vectors.word2vec import read_vectors

START_NORM = 3  # skip-gram's learning rate suits vectors of about this length


def skip_gram(corpus: Corpus, *, epochs: int, given: Any = None, **options: Any) -> Any:
    """Train on torch's number of threads, seeded by its generator. With no epochs, only build the model.

    `given` maps words to vectors. Those stay as they are, and the rest of the model learns to fit them.
    """
    seed = int(torch.randint(2**31 - 1, ()))
    model = Word2Vec(sg=1, min_count=1, workers=torch.get_num_threads(), seed=seed, **options)
    model.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    if given:
        model.wv.vectors[[model.wv.key_to_index[word] for word in given]] = list(given.values())
        model.wv.vectors_lockf = np.array([word not in given for word in model.wv.index_to_key], np.float32)
    if epochs:
        model.train(corpus, total_words=int(corpus.counts.sum()), epochs=epochs)
    return model


def starting_vectors(path: str | Path, corpus: Corpus, size: int) -> dict[str, NDArray[Any]]:
    """Give the file's vectors of the corpus's words, centred, and cut to their first principal components."""
    words, vectors = read_vectors(path)
    wanted = set(corpus.words)
    rows = {word: row for row, word in enumerate(words) if word in wanted}
    if len(rows) < 2:
        raise UserError(f"{path} has no vectors for the corpus's words. Check their language.")
    if vectors.shape[1] < size:
        raise UserError(
            f"{path} has only {vectors.shape[1]} dimensions. Set the baseline's size={vectors.shape[1]}."
        )
    known = normalize(vectors[list(rows.values())])
    known -= known.mean(0)
    axes = np.linalg.eigh(known.T @ known).eigenvectors[:, -size:]
    return dict(zip(rows, START_NORM * normalize(known @ axes), strict=True))
