# @package _global_
# The knowledge-rich system, on Wiktionary: add dataset=
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: sense_inventory
  - override /task: wsi

seed: 0

baseline:
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
