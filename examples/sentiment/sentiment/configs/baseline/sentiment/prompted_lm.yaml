# @package _global_
# Asks a language model
defaults:
  - /language/prompted
  - _self_

baseline:
  _target_: sentiment.prompts.PromptedLm
