# @package _global_
# An encoder that keeps, deletes or replaces each word; trains on a CPU
baseline:
  _target_: baselines.detox.models.edit_tagger.EditTagger
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null                      # a Hub commit; null takes the latest, and run.json records which
  min_replacements: 3                 # times that new words must replace others to become a label
  edit_above: 0.95                    # a word goes when people this surely drop it; lower is more polite
  replace_above: 0.05                 # and is replaced, not deleted, when one replacement is this likely
  freeze_embeddings: true             # most of a multilingual model is this table
  predict_batch_size: 32              # comments a pass in prediction

trainer:
  epochs: 3
  batch_size: 16         # comments, each with all its references
  learning_rate: 8.0e-5  # for a base-size encoder
