# @package _global_
# The T5 code on English, at a size that two cores can train
defaults:
  - override /dataset: paradetox
  - override /baseline: t5
  - override /task: detox

seed: 0

baseline:
  model: google-t5/t5-small
  revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4

trainer:
  max_steps: 600
  learning_rate: 5.0e-4  # a small model and a short run take a higher rate
  schedule: linear
  warmup_fraction: 0.05
  quick_dropout: false  # as it was recorded
