# @package _global_
# Clusters of an encoder's vectors at the target word
baseline:
  _target_: baselines.wsi.models.bert_clustering.BertClustering
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  context: 64  # subwords read on each side of the target
  centred: true  # take the mean of a word's vectors out of each
  predict_batch_size: 16  # contexts a pass
  tune: true  # training chooses the three settings below; false keeps them
  view: target  # target, or target+context
  linkage: ward  # average or ward
  max_senses: 4  # the silhouette chooses a number from 2 to this
