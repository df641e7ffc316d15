# @package _global_
# One cluster a context: add dataset=
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: singletons
  - override /task: wsi

seed: 0
