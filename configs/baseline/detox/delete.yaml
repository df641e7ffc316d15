# @package _global_
# Drops punctuation and obscene words; needs no training
baseline:
  _target_: baselines.detox.models.simple.Delete
  lexicon: null  # a file of word forms, one a line; null takes the organisers' Russian list
