# @package _global_
# The Russian baseline that two cores can train to the end
defaults:
  - override /dataset: russe_detox
  - override /baseline: edit_tagger
  - override /task: detox

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  edit_above: 0.95
  replace_above: 0.05

trainer:
  epochs: 2
  batch_size: 16
  learning_rate: 8.0e-5
  eval_every_steps: 1000  # more than the run has, so that only the last step is scored
  quick_dropout: false  # as it was recorded
