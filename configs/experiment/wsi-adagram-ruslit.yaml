# @package _global_
# AdaGram on a small corpus of Russian prose, which docs/wsi.md shows how to build
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: adagram
  - override /task: wsi

seed: 0

baseline:
  corpus: ruslit.txt.xz
  min_count: 5

trainer:
  epochs: 3
