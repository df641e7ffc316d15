# @package _global_
# The sense encoder on Wiktionary's nouns, with untuned clustering: the one for your own words
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: sense_encoder
  - override /task: wsi

seed: 0

baseline:
  model: FacebookAI/xlm-roberta-large
  revision: c23d21b0620b635a76227c604d44e43a9f0ee389
  nouns_only: true
  min_separation: 0.16  # chosen for this model; submissions keep the default, since RUSSE's words are all ambiguous
