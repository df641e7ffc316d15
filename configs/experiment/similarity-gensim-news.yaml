# @package _global_
# Skip-gram on the news corpus that docs/wsi.md shows how to build
defaults:
  - override /dataset: hj
  - override /baseline: gensim
  - override /task: similarity

seed: 0

baseline:
  corpus: news.txt.xz
  min_count: 5
  word2vec_epochs: 3
