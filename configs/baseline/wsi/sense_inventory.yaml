# @package _global_
# Knowledge-rich: the nearest sense of Wiktionary or of your dictionary
baseline:
  _target_: baselines.wsi.models.sense_inventory.SenseInventory
  dictionary: null  # a table of senses; null takes Wiktionary
  model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2  # a Hub id or a folder
  revision: null  # a Hub commit; null takes the latest, and run.json records which
  context_words: 16  # words read on each side of the target
  predict_batch_size: 16  # texts per batch
  tune: true  # training chooses the three settings below; false keeps them
  view: sentence  # the only one; these three apply to words that the dictionary lacks
  linkage: ward  # average or ward
  max_senses: 4  # the silhouette chooses a number up to this
  margin: 0  # tuning keeps those three unless others win by this many standard errors
  samples: 20  # clusterings of samples of the contexts, which vote; 0 clusters them all once
  min_separation: 0.06  # a word gets one sense if its clusters differ less; 0 keeps any clusters
  min_silhouette: null  # a clustering also gives one sense if no cut beats this silhouette
