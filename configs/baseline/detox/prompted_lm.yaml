# @package _global_
# Asks a language model for the rewrite, as MERA does on its own records; needs no training
defaults:
  - /language/prompted
  - _self_

baseline:
  _target_: baselines.detox.models.prompted_lm.PromptedLm
  prompt: null          # with {toxic_comment}, and no examples unless you name shots; null takes a record's instruction, or else ours
  allow_failures: true  # a piece that the model never finishes keeps its own words
