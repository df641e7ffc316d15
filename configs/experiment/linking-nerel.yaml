# @package _global_
# The ranker on Russian news. With dataset=chip2019, evaluate measures transfer.
defaults:
  - override /dataset: nerel
  - override /baseline: candidate_ranker
  - override /task: linking

seed: 0

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  confidence: 0  # no cross-encoder
