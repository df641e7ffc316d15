# @package _global_
# The organisers' own fine-tuned ruT5-base, which needs no training. Not run: we have no figure for it, and so no revision to pin
defaults:
  - override /dataset: russe_detox
  - override /baseline: t5
  - override /task: detox

finished: true

baseline:
  model: s-nlp/ruT5-base-detox
  beams: 3
  repetition_penalty: 3.0
