# @package _global_
# Common character trigrams
defaults:
  - override /dataset: hj
  - override /baseline: spelling
  - override /task: similarity

seed: 0
