# @package _global_
# Entity linking, as NLPCC 2014 scores it
defaults:
  - override /dataset: chip2019
  - override /baseline: candidate_ranker

task:
  _target_: baselines.linking.task.LinkingTask
  name: linking
  system_id: baseline  # what a submission calls your system

kb: null  # a knowledge base, instead of the data set's or the run's
