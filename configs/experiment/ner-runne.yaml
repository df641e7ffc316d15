# @package _global_
# Nested entities: a span tagger that learns from RuNNE's training set alone
defaults:
  - override /dataset: runne
  - override /baseline: span_tagger
  - override /task: ner

seed: 0

baseline:
  model: FacebookAI/xlm-roberta-large
  revision: c23d21b0620b635a76227c604d44e43a9f0ee389
  window: 128
  context: 16
  smoothing: 0.1
  freeze_embeddings: true
  freeze_layers: 12  # of 24, so that one core trains it in two hours

trainer:
  epochs: 5
  batch_size: 4
  learning_rate: 6.0e-5
  warmup_fraction: 0.05
  eval_every_steps: 2000
  checkpoint_every_steps: 1000
