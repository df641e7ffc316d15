# @package _global_
# A supervised model of enriched navec vectors, a sentence encoder and spelling
defaults:
  - override /dataset: rt
  - override /baseline: supervised
  - override /task: similarity

seed: 0
more_datasets: [ae, ae2]  # not hj, whose training pairs have another scale

baseline:
  navec: enriched
  wiktionary: true
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  max_pairs: 3000

trainer:
  dev_fraction: 0.01  # about 2,000 pairs
