# @package _global_
# A linear model of the other baselines' scores
baseline:
  _target_: baselines.similarity.models.supervised.Supervised
  navec: enriched  # navec's news vectors: plain, enriched, or null to leave them out
  wiktionary: true  # whether the enriched vectors use Wiktionary
  vectors: null  # also use this file, as baseline=word_vectors does
  senses: null  # also use this file, as baseline=nearest_senses does
  corpus: null  # also train vectors on this corpus, as baseline=gensim does; also set by corpus=
  min_count: 20  # rarer words of that corpus are left out
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2  # a sentence encoder; null leaves it out
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  language: ru  # subtract the encoder's mean vector of this language's words; null subtracts nothing
  predict_batch_size: 128  # words per batch
  max_pairs: 3000  # training pairs to sample, which is plenty for so few weights; null takes all
  seed: ${oc.select:seed,0}  # of that sample: the seed of the run

trainer:
  dev_fraction: 0.1  # of the first words, with all their pairs
