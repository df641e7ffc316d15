# @package _global_
# The reference parser: trained on the wide set, and scored on Naeval's five
defaults:
  - override /dataset: wide
  - override /baseline: biaffine
  - override /task: parsing

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  layers: 10          # with the frozen ones, this saves a third of the time, which pays for more epochs
  freeze_layers: 3
  treebank: grameval  # the scored sets are GramEval's, and today's treebanks annotate some words otherwise

trainer:
  epochs: 6
  batch_size: 16
  learning_rate: 8.0e-5
  dev_fraction: 0  # the set is small, so all of it is used, and the last model is kept
