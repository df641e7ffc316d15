# @package _global_
# AdaGram on the news corpus that docs/wsi.md shows how to build; we have not run it
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: adagram
  - override /task: wsi

seed: 0

baseline:
  corpus: news.txt.xz
  min_count: 5
  start_senses: 2  # in so small a corpus, a second sense seldom grows from nothing
  word2vec_epochs: 3
  subsample: 1.0e-4
  window: 4
  context_words: 10

trainer:
  epochs: 4
