# @package _global_
# The knowledge-free submission for bts-rnc
defaults:
  - override /dataset: bts-rnc
  - override /baseline: substitutes
  - override /task: wsi

seed: 0

baseline:
  model: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  encoder: sentence-transformers/LaBSE
  encoder_revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  blend: true
  view: partly-centred
  margin: 1
