# @package _global_
# The knowledge-rich submission for bts-rnc
defaults:
  - override /dataset: bts-rnc
  - override /baseline: sense_encoder
  - override /task: wsi

seed: 0
first_stage: wsi-sense-encoder

baseline:
  model: FacebookAI/xlm-roberta-large
  revision: c23d21b0620b635a76227c604d44e43a9f0ee389
  nouns_only: true  # as in the first stage
  learn: false
  tune: true
