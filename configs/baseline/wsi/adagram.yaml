# @package _global_
# Adaptive skip-gram, which learns senses from a corpus
baseline:
  _target_: baselines.wsi.models.adagram.baseline.AdaGram
  corpus: datasets:wikimedia/wikipedia:20231101.ru  # or a text file, or corpora:<name>; also set by corpus=
  lemmas: true  # false keeps word forms
  min_count: 20  # rarer words are left out; a small corpus needs less
  max_corpus_words: null  # read only the start of the corpus
  size: 100  # dimensions of a sense vector
  senses: 5  # the most senses that a word may have
  start_senses: 1  # active senses per word at the start of training; the paper has 1, and a small corpus needs more
  alpha: 0.1  # higher finds more senses
  window: 4  # words on each side, in training
  subsample: 1.0e-4  # subsample words whose relative frequency is above this; 0 keeps all
  vectors: null  # a file of word vectors to start from
  navec: false  # true starts from navec's news vectors, which the package natasha ships
  word2vec_epochs: 0  # passes of gensim's skip-gram, as a warm start
  context_words: 10  # known words read on each side of the target, in prediction
  refit: true  # in prediction, fit a word's senses to all its contexts; false keeps the corpus's senses
  kernel: auto  # auto (torch on CUDA, otherwise numba), numba or torch
  tokens_at_once: 1024  # tokens that the torch kernel processes together

trainer:
  epochs: 1  # a small corpus needs more
  batch_size: 64  # chunks of 1,024 tokens
  learning_rate: 0.025  # at the start
  warmup_fraction: 0  # no warm-up: the learning rate only decays
  checkpoint_every_steps: 2000  # a large vocabulary makes a checkpoint of gigabytes
