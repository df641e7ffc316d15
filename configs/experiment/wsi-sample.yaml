# @package _global_
# What `make demo` tunes: a small encoder on the bundled sample
defaults:
  - override /dataset: sample
  - override /baseline: bert_clustering
  - override /task: wsi

seed: 0

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
