# @package _global_
# The ranker on Chinese surgery terms
defaults:
  - override /dataset: chip2019
  - override /baseline: candidate_ranker
  - override /task: linking

seed: 0

baseline:
  model: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  confidence: 0  # no cross-encoder
