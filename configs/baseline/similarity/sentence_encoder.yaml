# @package _global_
# The cosine of a sentence encoder's vectors of the two words
baseline:
  _target_: baselines.similarity.models.sentence_encoder.SentenceEncoder
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2  # a Hub id or a folder
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  language: ru  # subtract the mean vector of this language's words, since an encoder puts all single words close together; null subtracts nothing
  predict_batch_size: 128  # words per batch

trainer:
  dev_fraction: 0  # it learns nothing from the pairs
