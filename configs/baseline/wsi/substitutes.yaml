# @package _global_
# Clusters of a masked language model's substitutes, alone or with an encoder's vector
baseline:
  _target_: baselines.wsi.models.substitutes.Substitutes
  model: FacebookAI/xlm-roberta-base  # a masked language model: a Hub id or a folder
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  context: 24  # subwords that it reads on each side of the target
  conjunction: или  # joins the target and the masks
  decoding: word-list  # word-list (six passes for a context), or continued (the published one, for a GPU)
  beam: 150  # for continued: first subwords of each pattern and length
  vocabulary: 150000  # for word-list: substitutes are the nouns among this many of the commonest word forms
  top: 50  # lemmas kept for each length of a substitute; for continued, of all lengths together
  min_share: 0  # drop the substitutes that a smaller share of a word's contexts have
  max_share: 1  # and those that a larger share have
  encoder: sentence-transformers/LaBSE  # gives the target's vector; null uses substitutes alone
  encoder_revision: null  # a Hub commit
  encoder_context: 64  # subwords that it reads on each side of the target
  blend: false  # true adds three views that also compare the states at the masks
  neighbours: 0  # for those views: each context is averaged with this many of its nearest ones; 3 helps on active-dict, but hurts words with few contexts
  predict_batch_size: 16  # sequences per batch
  tune: true  # training chooses the three settings below; false keeps them
  view: null  # what to cluster: substitutes or joined (with the encoder's vector); for blend, half-centred, partly-centred or centred; null is joined, or partly-centred for blend
  linkage: average  # average or ward
  max_senses: 4  # the silhouette chooses a number up to this
  margin: 0  # tuning keeps those three unless others win by this many standard errors
  samples: 20  # clusterings of samples of the contexts, which vote; 0 clusters them all once
  min_separation: 0.12  # a word gets one sense if its clusters differ less; 0 keeps any clusters
  min_silhouette: null  # a clustering also gives one sense if no cut beats this silhouette
