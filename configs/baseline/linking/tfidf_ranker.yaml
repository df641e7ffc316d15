# @package _global_
# Ranks entries by the words of their names and aliases, and by TF-IDF on their descriptions; needs no training
baseline:
  _target_: baselines.linking.models.tfidf.TfidfRanker
  candidates: 20  # retrieved by name or alias, besides the exact matches
  align_words: true  # false compares names by character n-grams, and so links names that only share a word
  nil_threshold: 0.5  # answer NIL if no name's similarity to the mention (0 to 1) reaches this; 0 suits data with no NIL
  context_weight: 2.0  # similarity = that of the names × (1 + this × that of the description to the context)
