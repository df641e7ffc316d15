# @package _global_
# The probability that a review is positive, scored by log loss
defaults:
  - override /dataset: sample
  - override /baseline: bag_of_words

task:
  _target_: sentiment.task.SentimentTask
  name: sentiment
