# @package _global_
# Knowledge-rich: an encoder trained to match words in context to their definitions
baseline:
  _target_: baselines.wsi.models.sense_encoder.baseline.SenseEncoder
  dictionary: null  # a table of senses with examples; null takes Wiktionary
  model: FacebookAI/xlm-roberta-large  # a Hub id or a folder
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  learn: true  # train the encoder; false keeps that of init_from=, so that a run can tune
  nouns_only: false  # train on the dictionary's nouns alone
  examples_per_sense: 3  # the most that training takes
  examples_per_group: 32  # a training item is a group of words, whose senses are each other's negatives
  training_context: 14  # subwords on each side of the target in training; a definition gets twice this
  frozen_layers: null  # these lowest layers and the embeddings are not trained; null is half of them
  context: 24  # subwords on each side of the target in prediction
  min_cosine: 0.5  # a cluster that is less like its nearest sense than this is labelled as new; not tuned
  predict_batch_size: 16  # contexts per batch
  tune: false  # with learn=false, training chooses the three settings below
  view: partly-centred  # or centred, both with the dictionary's help; or plain, the vectors as they are
  linkage: average  # average or ward
  max_senses: 6  # the silhouette chooses a number up to this
  margin: 1  # tuning keeps those three unless others win by this many standard errors
  samples: 20  # clusterings of samples of the contexts, which vote; 0 clusters them all once
  min_separation: 0.12  # a word gets one sense if its clusters differ less; 0 keeps any clusters
  min_silhouette: null  # a clustering also gives one sense if no cut beats this silhouette

trainer:
  epochs: 1
  batch_size: 1  # groups of words
  learning_rate: 5.0e-5
  checkpoint_every_steps: 100
