# @package _global_
# The cosine of skip-gram vectors that gensim trains on a corpus
baseline:
  _target_: baselines.similarity.models.corpus_vectors.CorpusVectors
  corpus: datasets:wikimedia/wikipedia:20231101.ru  # or a text file, or corpora:<name>; also set by corpus=
  lemmas: true  # false keeps word forms
  min_count: 20  # rarer words are left out; a small corpus needs less
  max_corpus_words: null  # read only the start of the corpus
  size: 100  # dimensions of a word vector
  window: 5  # words on each side, in training
  word2vec_epochs: 5  # passes over the corpus

trainer:
  dev_fraction: 0  # it learns nothing from the pairs
