# @package _global_
# The knowledge-rich submission for wiki-wiki
defaults:
  - override /dataset: wiki-wiki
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
  context: 64  # these words are homonyms in long contexts, whose topic tells them apart
  view: plain
  linkage: ward
  max_senses: 2
