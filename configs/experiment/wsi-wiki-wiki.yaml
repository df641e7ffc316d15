# @package _global_
# The knowledge-free submission for wiki-wiki
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: bert_clustering
  - override /task: wsi

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  centred: false
  margin: 1
