# @package _global_
# The boundary classifier on the bundled sample; it trains in seconds
defaults:
  - override /dataset: sample
  - override /baseline: boundary_classifier
  - override /task: segmentation
