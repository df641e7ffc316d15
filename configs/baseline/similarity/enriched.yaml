# @package _global_
# Word vectors averaged over a word's forms, its stem and its Wiktionary entry
baseline:
  _target_: baselines.similarity.models.enriched.Enriched
  vectors: null  # any file that word_vectors takes; null takes navec's news vectors
  removed_components: 3  # principal components to remove from the vectors, after their mean
  wiktionary: true  # add the vectors of a word's definitions, synonyms, hypernyms and hyponyms
  spelling_weight: 0.3  # the share of the score that comes from common character trigrams
  known_only: false  # true gives no score to a word that the vectors themselves lack

trainer:
  dev_fraction: 0  # it learns nothing from the pairs
