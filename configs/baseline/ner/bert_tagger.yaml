# @package _global_
# An encoder that tags each token; any Hub model with a fast tokenizer
baseline:
  _target_: baselines.ner.models.bert_tagger.BertTagger
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null                      # a Hub commit; null takes the latest, and run.json records which
  window: 128                         # subwords tagged in one pass, in whole sentences where they fit
  context: 16                         # subwords read, but not tagged, on each side of a window
  freeze_embeddings: true             # the embeddings are most of a multilingual model's parameters
  freeze_layers: 0                    # how many of the lowest layers to freeze; each saves time
  pooling: 0.5                        # weight of the mean over a word's occurrences in deciding its type
  predict_batch_size: 16              # windows per batch in prediction; a CUDA GPU takes more

trainer:
  epochs: 3              # suits a few hundred documents; Collection5 needs fewer
  batch_size: 8          # windows
  learning_rate: 6.0e-5  # for a base-size encoder
