# @package _global_
# The ranker on Chinese surgery terms
defaults:
  - override /dataset: chip2019
  - override /baseline: candidate_ranker
  - override /task: linking

seed: 0
