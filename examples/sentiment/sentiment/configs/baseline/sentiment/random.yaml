# @package _global_
# A random probability for each review
baseline:
  _target_: sentiment.models.Random
