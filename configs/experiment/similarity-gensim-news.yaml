# @package _global_
# Skip-gram on eight million words of news
defaults:
  - override /dataset: hj
  - override /baseline: gensim
  - override /task: similarity

seed: 0

baseline:
  corpus: corpora:ru-news
  min_count: 5
  word2vec_epochs: 3
