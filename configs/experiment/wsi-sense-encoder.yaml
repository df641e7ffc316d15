# @package _global_
# The sense encoder on Wiktionary's nouns, with untuned clustering: the one for your own words
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: sense_encoder
  - override /task: wsi

seed: 0

baseline:
  model: sentence-transformers/LaBSE
  revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  nouns_only: true
