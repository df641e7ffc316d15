# @package _global_
# A small convolutional tagger, fast on a CPU; it learns best from a teacher
baseline:
  _target_: baselines.ner.models.cnn_tagger.baseline.CnnTagger
  navec: false           # read navec's Russian news vectors
  vectors: null          # or a file of word vectors for word forms, in word2vec's, GloVe's or fastText's format
  size: 192              # of the layers
  dropout: 0.15
  word_dropout: 0.1      # share of words whose vectors are hidden in training
  pooling: 0.5           # weight of the mean over a word's occurrences in deciding its type
  predict_batch_size: 4  # windows of 512 words per batch in prediction

trainer:
  epochs: 15
  batch_size: 32  # windows of 64 words
  learning_rate: 3.0e-3
  warmup_fraction: 0.05
