# @package _global_
# Exact matches of a name or alias: add dataset=
defaults:
  - override /dataset: chip2019
  - override /baseline: exact_match
  - override /task: linking

seed: 0
