# @package _global_
# Natasha's rules for Russian; needs no training
baseline:
  _target_: baselines.segmentation.models.rules.Razdel
  split_paragraphs: true  # a blank line ends a sentence, as after a headline with no full stop
