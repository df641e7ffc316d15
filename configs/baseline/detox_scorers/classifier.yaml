# @package _global_
# An encoder with two labels
baseline:
  _target_: baselines.detox.scorers.classifier.Classifier
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null                      # a Hub commit; null takes the latest, and run.json records which
  layers: null                        # keep only this many of the lowest layers; null keeps all
  plain_share: 0                      # share of training texts that lose their case, and their punctuation
  freeze_embeddings: true             # most of a multilingual model is this table
  predict_batch_size: 32              # texts a pass in prediction

trainer:
  epochs: 1
  batch_size: 32         # texts
  learning_rate: 6.0e-5  # for a base-size encoder
  dev_fraction: 0.03     # a comment gives several texts, so a small part is enough
