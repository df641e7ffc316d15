# @package _global_
# word2vec on eight million words of news: add dataset=
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: word2vec_clustering
  - override /task: wsi

seed: 0

baseline:
  corpus: corpora:ru-news
  min_count: 5
  margin: 1
