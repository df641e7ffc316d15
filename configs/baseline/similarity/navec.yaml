# @package _global_
# The cosine of navec's vectors, as Naeval computes it
baseline:
  _target_: baselines.similarity.models.word_vectors.Navec
  vectors: null  # one of navec's .tar files; null takes the news vectors from the package natasha

trainer:
  dev_fraction: 0  # it learns nothing from the pairs
