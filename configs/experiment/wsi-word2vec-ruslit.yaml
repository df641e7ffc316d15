# @package _global_
# word2vec on a small corpus of Russian prose: add dataset=
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: word2vec_clustering
  - override /task: wsi

seed: 0

baseline:
  corpus: corpora:ruslit
  min_count: 5
