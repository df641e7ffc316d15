# @package _global_
# Fine-tunes a language model to list names and types
defaults:
  - /language/tuned
  - _self_

baseline:
  _target_: baselines.ner.models.prompted_lm.TunedLm
  types: null             # such as [PER,LOC], or with descriptions: ["PER: a person",LOC]; null takes the training data's
  piece_characters: 1000  # a longer document is asked about in pieces of whole sentences
