# @package _global_
# Features rank the candidates and NIL, and an optional cross-encoder reranks where the top score is low
baseline:
  _target_: baselines.linking.models.ranker.baseline.CandidateRanker
  # The cross-encoder is slow on a CPU, so it is off until you set model or confidence.
  model: null  # a Hub id or a folder; null is sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  layers: 4  # the lowest layers of the model to keep; null keeps all, which suits a GPU
  context: 16  # subwords read on each side of a mention; twice as many of an entry's assertions
  candidates: 20  # retrieved from each source, besides the exact matches
  shortlist: 4  # candidates that the cross-encoder reranks, at most
  confidence: null  # it reranks a mention whose top score is below this; 0 reranks none, 1 all; null is 0.95 if model is set
  nil_threshold: null  # answer NIL if the best candidate's match (0 to 1) is below this; null is 0, or 0.5 with no run or when adapting
  prior_weight: 0  # above 0, favour the entity that this text is most often linked to in training
  usage_weight: 0  # likewise, but with the counts adjusted to the words around the mention; for noisy labels
  adapt: true  # in a knowledge base with mostly new names, rank by similarity more than by what was learned
  encoder: null  # a sentence-transformers model, to add dense retrieval
  encoder_revision: null  # its Hub commit
  encoder_epochs: 0  # above 0, fine-tune that model with hard negatives, at the trainer's batch size and learning rate
  predict_batch_size: 16  # mentions per batch in prediction
  seed: ${oc.select:seed,0}  # the seed of the run

trainer:
  epochs: 2  # over the mentions that are reranked
  batch_size: 16  # mentions
  learning_rate: 1.0e-4  # for a shallow encoder
