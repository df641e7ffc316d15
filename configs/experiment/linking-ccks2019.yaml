# @package _global_
# The ranker on Chinese web titles
defaults:
  - override /dataset: ccks2019
  - override /baseline: candidate_ranker
  - override /task: linking

seed: 0

baseline:
  usage_weight: 4  # many labels are noisy, and a network overfits their contexts
