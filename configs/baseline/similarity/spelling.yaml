# @package _global_
# The share of character trigrams that the two words have in common
baseline:
  _target_: baselines.similarity.models.spelling.Spelling

trainer:
  dev_fraction: 0  # it learns nothing from the pairs
