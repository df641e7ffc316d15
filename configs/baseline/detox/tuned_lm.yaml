# @package _global_
# Fine-tunes a language model to write the rewrite
defaults:
  - /language/tuned
  - _self_

baseline:
  _target_: baselines.detox.models.prompted_lm.TunedLm
  prompt: null          # with {toxic_comment}; null takes ours, in Russian or English
  allow_failures: true  # a piece that the model never finishes keeps its own words
