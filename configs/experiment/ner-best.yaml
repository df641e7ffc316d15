# @package _global_
# The most accurate tagger that learns from Collection5 alone: an ensemble of two encoders
defaults:
  - override /dataset: collection5
  - override /baseline: ensemble
  - override /task: ner

seed: 0

baseline:
  runs: [ner-collection5, ner-xlm-roberta]
