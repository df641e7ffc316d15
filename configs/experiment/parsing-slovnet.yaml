# @package _global_
# Natasha's slovnet, which learned from news
defaults:
  - override /dataset: sample
  - override /baseline: slovnet
  - override /task: parsing

baseline:
  repair: false  # as Naeval scores it
