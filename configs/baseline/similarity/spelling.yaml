# @package _global_
# The share of character trigrams that the two words have in common
baseline:
  _target_: baselines.similarity.models.spelling.Spelling
