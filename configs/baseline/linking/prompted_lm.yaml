# @package _global_
# Asks a language model to choose among retrieved entries, or NIL; needs no training
defaults:
  - /language/prompted
  - _self_

baseline:
  _target_: baselines.linking.models.prompted_lm.PromptedLm
  candidates: 10           # entries that the model chooses among, the best of tfidf_ranker
  context_characters: 300  # shown on each side of the mention
