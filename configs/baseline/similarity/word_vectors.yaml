# @package _global_
# The cosine of your own word vectors
baseline:
  _target_: baselines.similarity.models.word_vectors.WordVectors
  vectors: null  # required: a word2vec, GloVe, fastText or navec file, or a zip of one
  lemmas: true  # look up the Russian lemma of a word that the file lacks

trainer:
  dev_fraction: 0  # it learns nothing from the pairs
