# @package _global_
# The ranker on Chinese web titles
defaults:
  - override /dataset: ccks2019
  - override /baseline: candidate_ranker
  - override /task: linking

seed: 0

baseline:
  model: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  confidence: 0  # the transformer did harm on held-out training titles
  usage_weight: 4
