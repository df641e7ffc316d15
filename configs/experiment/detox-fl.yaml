# @package _global_
# The FL scorer that `make scorers` trains
defaults:
  - override /dataset: russe_detox
  - override /baseline: classifier
  - override /task: detox_fl

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  layers: 6

trainer:
  max_steps: 500
  learning_rate: 1.0e-4
  quick_dropout: false  # as it was recorded
