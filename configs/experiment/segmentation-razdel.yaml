# @package _global_
# Natasha's razdel
defaults:
  - override /dataset: taiga
  - override /baseline: razdel
  - override /task: segmentation
