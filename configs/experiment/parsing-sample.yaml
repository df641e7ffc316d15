# @package _global_
# A quick trial: a small encoder on the bundled sample
defaults:
  - override /dataset: sample
  - override /task: parsing

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  layers: 4
  size: 128

trainer:
  max_steps: 60          # the sample is tiny
  eval_every_steps: 60
  learning_rate: 2.0e-4  # a small encoder takes a higher rate
