# @package _global_
# The reference NER baseline: trained on Collection5 alone, tested on factru and bsnlp
defaults:
  - override /dataset: collection5
  - override /baseline: bert_tagger
  - override /task: ner

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  window: 128
  context: 16
  freeze_embeddings: true
  pooling: 0.5

trainer:
  epochs: 1
  batch_size: 8
  learning_rate: 6.0e-5
