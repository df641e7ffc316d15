# @package _global_
# An encoder that keeps, deletes or replaces each word; trains on a CPU
baseline:
  _target_: baselines.detox.models.edit_tagger.EditTagger
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null                      # a Hub commit; null takes the latest, and run.json records which
  min_replacements: 3                 # a replacement becomes a label if it occurs this often in training
  edit_above: 0.95                    # delete or replace a word above this probability; lower is more polite
  replace_above: 0.05                 # replace it, rather than delete it, if one replacement is this likely
  freeze_embeddings: true             # the embeddings are most of a multilingual model's parameters
  predict_batch_size: 32              # comments per batch in prediction; a CUDA GPU takes more

trainer:
  epochs: 3
  batch_size: 16         # comments, each with all its references
  learning_rate: 8.0e-5  # for a base-size encoder
