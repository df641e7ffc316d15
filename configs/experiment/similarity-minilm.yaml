# @package _global_
# A small multilingual sentence encoder
defaults:
  - override /dataset: hj
  - override /baseline: sentence_encoder
  - override /task: similarity

seed: 0

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
