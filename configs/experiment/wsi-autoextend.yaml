# @package _global_
# AutoExtend on navec's news vectors and Wiktionary's synsets
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: autoextend
  - override /task: wsi

seed: 0
