# @package _global_
# Asks a language model for names and types, and finds them in the text; needs no training
defaults:
  - /language/prompted
  - _self_

baseline:
  _target_: baselines.ner.models.prompted_lm.PromptedLm
  types: null             # such as [PER,LOC], or with descriptions: ["PER: a person",LOC]; null takes the training data's
  piece_characters: 1000  # a longer document is asked about in pieces of whole sentences
