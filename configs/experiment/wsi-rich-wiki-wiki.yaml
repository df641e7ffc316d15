# @package _global_
# The knowledge-rich submission for wiki-wiki
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: sense_encoder
  - override /task: wsi

seed: 0
first_stage: wsi-sense-encoder

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  learn: false
  tune: true
  centred: false  # these words are homonyms, and centring magnifies the differences within a sense
