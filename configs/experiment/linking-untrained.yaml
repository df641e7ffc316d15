# @package _global_
# The untrained linker, which answers when no run is named: add dataset=
defaults:
  - override /dataset: chip2019
  - override /baseline: tfidf_ranker
  - override /task: linking

seed: 0
