# @package _global_
# Fine-tunes a language model
defaults:
  - /language/tuned
  - _self_

baseline:
  _target_: sentiment.prompts.TunedLm
