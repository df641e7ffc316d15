# @package _global_
# A token is a word or one sign, and a sentence ends at . ? ! or … before a space; needs no training
baseline:
  _target_: baselines.segmentation.models.rules.Regex
  split_paragraphs: true  # a blank line ends a sentence, as after a headline with no full stop
