# @package _global_
# Fine-tunes a language model to name a sense's keywords, or to choose a dictionary's sense
defaults:
  - /language/tuned
  - _self_

baseline:
  _target_: baselines.wsi.models.prompted_lm.TunedLm
  dictionary: null   # a table of senses to choose among; a word with under two is clustered
  wiktionary: false  # true chooses among the senses of Russian Wiktionary
  context_words: 30  # shown on each side of the target
  max_senses: 4      # the silhouette chooses a number of clusters up to this
