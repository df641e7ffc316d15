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
  max_senses: 4  # the silhouette chooses a number from 2 to this
  margin: 0  # tuning keeps those three unless others win by this many standard errors
  min_silhouette: null  # a word gets one sense if no clustering beats this; null never allows that
