# @package _global_
# The first stage of ner-student: it learns from Collection5, and from slovnet's labels of all the news
defaults:
  - override /dataset: collection5
  - override /baseline: cnn_tagger
  - override /task: ner

seed: 0

teacher: ner-slovnet
unlabelled: corpora:ru-news

baseline:
  navec: true
  dropout: 0.1

trainer:
  epochs: 1
  batch_size: 64
