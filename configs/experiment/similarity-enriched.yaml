# @package _global_
# The best system that learns from no pairs: navec's news vectors, with word forms and Wiktionary
defaults:
  - override /dataset: hj
  - override /baseline: enriched
  - override /task: similarity

seed: 0

baseline:
  removed_components: 3
  wiktionary: true
  spelling_weight: 0.3
