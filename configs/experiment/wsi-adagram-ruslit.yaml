# @package _global_
# AdaGram on a small corpus of Russian prose
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: adagram
  - override /task: wsi

seed: 0

baseline:
  corpus: corpora:ruslit
  min_count: 5
  start_senses: 2  # in so small a corpus, a second sense seldom grows from nothing
  word2vec_epochs: 3
  subsample: 1.0e-3
  window: 2
  context_words: 3
  refit: false  # it measures what the corpus alone teaches

trainer:
  epochs: 6
