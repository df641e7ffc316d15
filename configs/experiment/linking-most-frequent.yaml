# @package _global_
# The commonest training answer: add dataset=
defaults:
  - override /dataset: chip2019
  - override /baseline: most_frequent
  - override /task: linking

seed: 0
