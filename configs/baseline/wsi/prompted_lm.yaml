# @package _global_
# Clusters a language model's definitions, or has it choose a dictionary's sense; needs no training
defaults:
  - /language/prompted
  - _self_

baseline:
  _target_: baselines.wsi.models.prompted_lm.PromptedLm
  shots: 0           # labelled contexts have no definitions to show
  dictionary: null   # a table of senses to choose among; a word with under two is clustered
  wiktionary: false  # true chooses among the senses of Russian Wiktionary
  context_words: 30  # shown on each side of the target
  max_senses: 4      # the silhouette chooses a number of clusters up to this
