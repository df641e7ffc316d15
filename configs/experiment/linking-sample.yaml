# @package _global_
# What `make demo` trains: a small encoder on the bundled sample
defaults:
  - override /dataset: sample
  - override /baseline: candidate_ranker
  - override /task: linking

seed: 0

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  confidence: 1  # the sample is too small to have many close calls
