# @package _global_
# Logistic regression that decides, at each possible boundary, whether a token or a sentence ends there
baseline:
  _target_: baselines.segmentation.models.boundary_classifier.BoundaryClassifier
  l2: 0.3                     # the penalty on the weights or, with init_from, on their change
  razdel_threshold: 0.05      # where razdel ends a sentence, so do we if its probability is over this
  punctuation_threshold: 0.7  # likewise after any other full stop, closing quote or bracket, and the like
  other_threshold: 0.7        # likewise anywhere else, as after a word or an emoji
  split_lines: false          # true ends a sentence at every line break; a blank line always ends one
  folds: 5                    # of the cross-validation that scores the run; 0 skips it

trainer:
  dev_fraction: 0  # a CoNLL-U file is one text, so cross-validation stands in for a held-out part
