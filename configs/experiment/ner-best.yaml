# @package _global_
# The most accurate tagger that learns from Collection5 alone: two seeds of LaBSE, and XLM-R large
defaults:
  - override /dataset: collection5
  - override /baseline: ensemble
  - override /task: ner

seed: 0

baseline:
  runs: [ner-collection5/seed-0, ner-collection5/seed-1, ner-xlm-roberta-large]
