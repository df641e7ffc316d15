# @package _global_
# The recipe of ner-collection5 on XLM-R large, with the lower half frozen so that two cores can train it
defaults:
  - override /dataset: collection5
  - override /baseline: bert_tagger
  - override /task: ner

seed: 0

baseline:
  model: FacebookAI/xlm-roberta-large
  revision: c23d21b0620b635a76227c604d44e43a9f0ee389
  window: 128
  context: 16
  freeze_embeddings: true
  freeze_layers: 12
  pooling: 0.5

trainer:
  epochs: 1
  batch_size: 8
  learning_rate: 4.0e-5
