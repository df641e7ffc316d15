# @package _global_
# Fine-tunes a language model to choose among retrieved entries, or NIL
defaults:
  - /language/tuned
  - _self_

baseline:
  _target_: baselines.linking.models.prompted_lm.TunedLm
  candidates: 10           # entries that the model chooses among, the best of tfidf_ranker
  context_characters: 300  # shown on each side of the mention
