# @package _global_
# An encoder that tags and parses jointly; any Hub encoder with a fast tokenizer
baseline:
  _target_: baselines.parsing.models.biaffine.baseline.BiaffineParser
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null                      # a Hub commit; null takes the latest, and run.json records which
  layers: null                        # keep only this many of the lowest layers; null keeps all
  freeze_layers: 0                    # how many of the lowest layers to freeze; each saves time
  size: 256                           # of the BiLSTM in each direction, and of the scorers
  dropout: 0.2                        # in the layers above the encoder
  head_rate_factor: 20                # their learning rate is this times the encoder's
  pymorphy: true                      # read pymorphy3's analyses of words in Russian letters
  treebank: null                      # of several training files, the one whose conventions to follow
  predict_batch_size: 32              # sentences per batch in prediction

trainer:
  epochs: 10             # suits a few thousand sentences
  batch_size: 16         # sentences
  learning_rate: 8.0e-5  # for a base-size encoder
