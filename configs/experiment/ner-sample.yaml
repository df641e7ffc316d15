# @package _global_
# What `make demo` trains: a small encoder on the bundled sample
defaults:
  - override /dataset: sample
  - override /task: ner

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42

trainer:
  epochs: 15             # the sample is tiny
  learning_rate: 2.0e-4  # a small encoder takes a higher rate
