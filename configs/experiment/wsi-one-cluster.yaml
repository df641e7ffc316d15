# @package _global_
# One cluster a word: add dataset=
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: one_cluster
  - override /task: wsi

seed: 0
