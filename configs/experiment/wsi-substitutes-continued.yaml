# @package _global_
# The published substitutes of XLM-R large, for a GPU; we have not run it: add dataset=
defaults:
  - override /dataset: bts-rnc
  - override /baseline: substitutes
  - override /task: wsi

seed: 0

baseline:
  model: FacebookAI/xlm-roberta-large
  decoding: continued
  top: 512
  min_share: 0.03
  max_share: 0.8
  encoder: null
  predict_batch_size: 150
  margin: 1
