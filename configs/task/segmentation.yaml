# @package _global_
# Splitting text into sentences and tokens, as Naeval and CoNLL 2018 score it
defaults:
  - override /dataset: taiga
  - override /baseline: boundary_classifier

task:
  _target_: baselines.segmentation.task.SegmentationTask
  name: segmentation
