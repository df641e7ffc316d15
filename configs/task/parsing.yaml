# @package _global_
# Morphology and dependency syntax, as Naeval and CoNLL 2018 score them
defaults:
  - override /dataset: wide
  - override /baseline: biaffine

task:
  _target_: baselines.parsing.task.ParsingTask
  name: parsing

segmenter: null  # a segmentation run that cuts raw text into sentences and words; null uses razdel
