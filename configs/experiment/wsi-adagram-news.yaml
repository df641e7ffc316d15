# @package _global_
# AdaGram on news and RusLit, from navec's vectors
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: adagram
  - override /task: wsi

seed: 0

baseline:
  corpus: corpora:ru-news+ruslit  # the news alone has a few dozen uses of a typical target word
  min_count: 5
  navec: true
  word2vec_epochs: 1
  senses: 3
  start_senses: 3  # in so small a corpus, a second sense seldom grows from nothing
  subsample: 1.0e-5  # dropping most frequent words also widens the window
  window: 4
  context_words: 30

trainer:
  epochs: 3
