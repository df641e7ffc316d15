# @package _global_
# Word similarity and relatedness, as RUSSE 2015 and Naeval score them
defaults:
  - override /dataset: hj
  - override /baseline: sentence_encoder

task:
  _target_: baselines.similarity.task.SimilarityTask
  name: similarity
  protocol: null  # russe scores a pair with an unknown word as 0, naeval drops it; null is naeval for split=all only

word2: null  # the second word, for inputs that are plain words
