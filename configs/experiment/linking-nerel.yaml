# @package _global_
# The ranker on Russian news. With dataset=chip2019, evaluate measures transfer.
defaults:
  - override /dataset: nerel
  - override /baseline: candidate_ranker
  - override /task: linking

seed: 0
