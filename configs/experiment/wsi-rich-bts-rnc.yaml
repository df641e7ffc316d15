# @package _global_
# The knowledge-rich submission for bts-rnc
defaults:
  - override /dataset: bts-rnc
  - override /baseline: sense_encoder
  - override /task: wsi

seed: 0
first_stage: wsi-sense-encoder

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  nouns_only: true  # as in the first stage
  learn: false
  tune: true
