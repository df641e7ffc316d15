# @package _global_
# A small, fast tagger that learns from slovnet's and ner-collection5's labels of news, and last from Collection5
defaults:
  - override /dataset: collection5
  - override /baseline: cnn_tagger
  - override /task: ner

seed: 0

first_stage: ner-student-news

baseline:
  navec: true
  dropout: 0.1

trainer:
  epochs: 1
  learning_rate: 2.0e-4
