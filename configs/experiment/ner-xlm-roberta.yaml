# @package _global_
# The recipe of ner-collection5 on XLM-R base
defaults:
  - override /dataset: collection5
  - override /baseline: bert_tagger
  - override /task: ner

seed: 0

baseline:
  model: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  window: 128
  context: 16
  freeze_embeddings: true
  pooling: 0.5

trainer:
  epochs: 1
  batch_size: 8
  learning_rate: 6.0e-5
