# @package _global_
# A plain regular expression
defaults:
  - override /dataset: taiga
  - override /baseline: regex
  - override /task: segmentation
