# @package _global_
# Clusters of LaBSE's uncentred vectors, for wiki-wiki; wsi-blend is slower, and cross-validates better
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: bert_clustering
  - override /task: wsi

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  centred: false  # chosen on this set's four training words
  margin: 1
