# @package _global_
# The second stage of ner-student: it learns from Collection5, and from its teacher's labels of all the news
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
