# @package _global_
# Clusters of weighted means of word vectors
baseline:
  _target_: baselines.wsi.models.word2vec_clustering.Word2VecClustering
  vectors: null  # a word2vec, GloVe or fastText file, or a zip of one; null trains on the corpus
  corpus: datasets:wikimedia/wikipedia:20231101.ru  # or a text file, or corpora:<name>; also set by corpus=
  lemmas: true  # false keeps word forms
  min_count: 20  # rarer words are left out; a small corpus needs less
  max_corpus_words: null  # read only the start of the corpus
  size: 100  # dimensions of a word vector
  window: 5  # words on each side, in training
  word2vec_epochs: 5  # passes over the corpus
  tune: true  # training chooses the three settings below; false keeps them
  view: sharp-weights  # soft-weights or sharp-weights, which down-weights frequent words more
  linkage: ward  # average or ward
  max_senses: 4  # the silhouette chooses a number up to this
  margin: 0  # tuning keeps those three unless others win by this many standard errors
  samples: 20  # clusterings of samples of the contexts, which vote; 0 clusters them all once
  min_separation: 0.06  # a word gets one sense if its clusters differ less; 0 keeps any clusters
  min_silhouette: null  # a clustering also gives one sense if no cut beats this silhouette
