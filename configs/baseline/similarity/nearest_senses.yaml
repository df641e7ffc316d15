# @package _global_
# The cosine of two words' nearest senses
baseline:
  _target_: baselines.similarity.models.word_vectors.NearestSenses
  vectors: null  # required: a file that `baselines sense_vectors` wrote
  lemmas: true  # look up the Russian lemma of a word that the file lacks

trainer:
  dev_fraction: 0  # it learns nothing from the pairs
