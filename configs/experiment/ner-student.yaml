# @package _global_
# A small, fast tagger that learns from Collection5 and from ner-collection5's labels of news
defaults:
  - override /dataset: collection5
  - override /baseline: cnn_tagger
  - override /task: ner

seed: 0

teacher: ner-collection5
teacher_precision: int8
unlabelled: corpora:ru-news
unlabelled_new_names: 0.05  # keep sentences in which one word in twenty is a name not seen before

baseline:
  navec: true
  dropout: 0.1

trainer:
  epochs: 8
  batch_size: 64
