# @package _global_
# The STA scorer that `make scorers` trains
defaults:
  - override /dataset: russe_detox
  - override /baseline: classifier
  - override /task: detox_sta

seed: 0

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42

trainer:
  epochs: 1
  learning_rate: 1.5e-4  # a small encoder takes a higher rate
  quick_dropout: false  # as it was recorded
