# @package _global_
# The boundary classifier, trained on the dev files of Taiga and GSD
defaults:
  - override /dataset: taiga
  - override /baseline: boundary_classifier
  - override /task: segmentation

more_datasets: [gsd]  # on folds of the dev files, this lowers the sentence errors on Taiga too

baseline:
  other_threshold: 0.99  # Naeval drops sentences with no final punctuation, so any such split is an error there
