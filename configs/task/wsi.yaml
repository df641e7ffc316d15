# @package _global_
# Word sense induction for Russian, as RUSSE 2018 scores it
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: bert_clustering

task:
  _target_: baselines.wsi.task.WsiTask
  name: wsi

word: null  # the ambiguous word, for inputs that are plain sentences

trainer:
  dev_fraction: 0  # words are few, so tuning is cross-validated instead
