# @package _global_
# Knowledge-rich: an encoder trained to match words in context to their definitions
baseline:
  _target_: baselines.wsi.models.sense_encoder.baseline.SenseEncoder
  dictionary: null  # a table of senses with examples; null takes Wiktionary
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  nouns_only: false  # train on the dictionary's nouns alone
  examples_per_sense: 3  # the most that training takes
  examples_per_group: 32  # a training item is a group of words, whose senses are each other's negatives
  training_context: 14  # subwords on each side of the target in training; a definition gets twice this
  frozen_layers: 6  # these lowest layers and the embeddings are not trained
  predict_batch_size: 16  # contexts per batch
  tune: false  # true takes no steps, and chooses the three settings below for a trained encoder

trainer:
  epochs: 1
  batch_size: 1  # groups of words
  learning_rate: 1.0e-4
  checkpoint_every_steps: 100
