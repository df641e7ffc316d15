# @package _global_
# Two senses at random: add dataset=
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: random
  - override /task: wsi

seed: 0

baseline:
  senses: 2
