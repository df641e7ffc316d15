# @package _global_
# Ranks entries by TF-IDF on their names, aliases and descriptions; needs no training
baseline:
  _target_: baselines.linking.models.tfidf.TfidfRanker
  candidates: 20  # retrieved by name or alias, besides the exact matches
  nil_threshold: 0.3  # answer NIL if no entry's similarity reaches this
  context_weight: 1.0  # similarity = that of the names × (1 + this × that of the description to the context)
