# @package _global_
# navec's news vectors
defaults:
  - override /dataset: hj
  - override /baseline: navec
  - override /task: similarity

seed: 0
