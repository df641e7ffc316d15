# @package _global_
# Natasha's slovnet, with its scores decoded into trees
defaults:
  - override /dataset: sample
  - override /baseline: slovnet
  - override /task: parsing

baseline:
  repair: true
