# @package _global_
# A short run on Collection5 for comparing encoders: sweep baseline.model
defaults:
  - override /dataset: collection5
  - override /baseline: bert_tagger
  - override /task: ner

seed: 0

baseline:
  window: 128
  context: 16
  freeze_embeddings: true
  pooling: 0

trainer:
  max_steps: 80  # about a fifth of an epoch
  batch_size: 8
  learning_rate: 6.0e-5
  quick_dropout: false  # as it was recorded
