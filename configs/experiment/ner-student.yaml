# @package _global_
# A small, fast tagger that learns from Collection5, and from slovnet's and ner-collection5's labels of all the news
defaults:
  - override /dataset: collection5
  - override /baseline: cnn_tagger
  - override /task: ner

seed: 0

first_stage: ner-student-draft
teacher: ner-student-teacher
teacher_precision: int8
unlabelled: corpora:ru-news

baseline:
  navec: true
  dropout: 0.1

trainer:
  epochs: 2
  batch_size: 64
