# @package _global_
# An encoder that scores each span, so entities may nest; any Hub model with a fast tokenizer
baseline:
  _target_: baselines.ner.models.span_tagger.baseline.SpanTagger
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null                      # a Hub commit; null takes the latest, and run.json records which
  window: 128                         # subwords in which the spans of one pass start, in whole sentences
  context: 16                         # subwords read on each side of a window; a span may end in them
  max_words: null                     # the longest span; null covers 99.9% of those in the training data
  smoothing: 0.1                      # share of a gold span's target that goes to the spans one word off
  freeze_embeddings: true             # the embeddings are most of a multilingual model's parameters
  freeze_layers: 0                    # how many of the lowest layers to freeze; each saves time
  predict_batch_size: 16              # windows per batch in prediction; a CUDA GPU takes more

trainer:
  epochs: 5              # rare types need more passes than common ones
  batch_size: 4          # windows
  learning_rate: 8.0e-5  # for a base-size encoder; the head's is 15 times this
  warmup_fraction: 0.05
