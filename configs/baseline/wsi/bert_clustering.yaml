# @package _global_
# Clusters of an encoder's vectors at the target word
baseline:
  _target_: baselines.wsi.models.bert_clustering.BertClustering
  model: sentence-transformers/LaBSE  # a Hub id or a folder
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  context: 64  # subwords read on each side of the target
  centred: true  # subtract the mean vector of a word's contexts from each of them
  predict_batch_size: 16  # contexts per batch
  tune: true  # training chooses the three settings below; false keeps them
  view: target  # what to cluster: target (the target word's vector), or target+context
  linkage: ward  # average or ward
  max_senses: 4  # the silhouette chooses a number up to this
  margin: 0  # tuning keeps those three unless others win by this many standard errors
  samples: 20  # clusterings of samples of the contexts, which vote; 0 clusters them all once
  min_separation: 0.05  # a word gets one sense if its clusters differ less; 0 keeps any clusters
  min_silhouette: null  # a clustering also gives one sense if no cut beats this silhouette
