# @package _global_
# A trained edit tagger takes words out, and a masked language model fills the gaps
baseline:
  _target_: baselines.detox.models.tag_and_fill.TagAndFill
  tagger: null                         # a run of edit_tagger; `train` takes an experiment too
  model: FacebookAI/xlm-roberta-base   # the masked language model: a Hub id or a folder
  revision: null                       # a Hub commit; null takes the latest, and run.json records which
  edit_above: 0.9                      # take a word out above this probability; lower is more polite
  fill_above: 0.1                      # fill a gap only if the best words are this likely: a doubtful filling is worse than none
  truecase: true                       # give ordinary letter case to a passage that is all in capitals
  freeze_embeddings: true              # the embeddings are most of a multilingual model's parameters
  predict_batch_size: 32               # comments per batch in prediction

trainer:
  epochs: 2
  batch_size: 32         # pairs of a comment and a reference
  learning_rate: 1.0e-4  # for a base-size model
