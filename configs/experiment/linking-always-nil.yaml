# @package _global_
# NIL for every mention: add dataset=
defaults:
  - override /dataset: chip2019
  - override /baseline: always_nil
  - override /task: linking

seed: 0
