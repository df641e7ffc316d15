# @package _global_
# The nearest senses in the file that sense_vectors writes from a run of wsi-adagram-news
defaults:
  - override /dataset: hj
  - override /baseline: nearest_senses
  - override /task: similarity

seed: 0

baseline:
  vectors: senses.vec  # in the working folder
