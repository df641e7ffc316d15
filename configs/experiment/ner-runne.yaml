# @package _global_
# Nested entities: a span tagger that learns from RuNNE's training set alone
defaults:
  - override /dataset: runne
  - override /baseline: span_tagger
  - override /task: ner

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  window: 128
  context: 16
  smoothing: 0.1
  freeze_embeddings: true
  freeze_layers: 4

trainer:
  epochs: 9
  batch_size: 4
  learning_rate: 1.0e-4
  warmup_fraction: 0.05
  eval_every_steps: 2000
  checkpoint_every_steps: 1000
