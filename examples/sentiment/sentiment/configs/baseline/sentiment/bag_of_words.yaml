# @package _global_
# Logistic regression on the words of a review
baseline:
  _target_: sentiment.models.BagOfWords
  stop_words: null  # a file of words to leave out
  letters: 6        # that are kept of each word

trainer:
  epochs: 10
  learning_rate: 0.2
