# @package _global_
# Entity linking, as NLPCC 2014 scores it
defaults:
  - override /dataset: chip2019
  - override /baseline: candidate_ranker

task:
  _target_: baselines.linking.task.LinkingTask
  name: linking
  system_id: baseline  # what a submission calls your system

kb: null  # a knowledge base (a table, JSON Lines or XML), instead of the data set's or the run's
mentions: null  # an NER run; predict then reads plain texts, and links the spans that this run finds
