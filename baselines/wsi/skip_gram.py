"""Training word vectors on a corpus, with gensim."""

from typing import Any

import torch
from gensim.models import Word2Vec

from baselines.wsi.corpus import Corpus


def skip_gram(corpus: Corpus, *, epochs: int, **options: Any) -> Any:
    """Train on torch's number of threads, seeded by its generator. With no epochs, only build the model."""
    seed = int(torch.randint(2**31 - 1, ()))
    model = Word2Vec(sg=1, min_count=1, workers=torch.get_num_threads(), seed=seed, **options)
    model.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    if epochs:
        model.train(corpus, total_words=int(corpus.counts.sum()), epochs=epochs)
    return model
