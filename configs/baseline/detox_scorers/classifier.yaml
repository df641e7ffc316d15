# @package _global_
# An encoder fine-tuned as a binary classifier
baseline:
  _target_: baselines.detox.scorers.classifier.Classifier
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null                      # a Hub commit; null takes the latest, and run.json records which
  layers: null                        # keep only this many of the lowest layers; null keeps all
  plain_share: 0                      # chance of lower-casing a training text, and of dropping punctuation
  freeze_embeddings: true             # the embeddings are most of a multilingual model's parameters
  predict_batch_size: 32              # texts per batch in prediction

trainer:
  epochs: 1
  batch_size: 32         # texts
  learning_rate: 6.0e-5  # for a base-size encoder
  dev_fraction: 0.03     # a comment gives several texts, so a small part is enough
