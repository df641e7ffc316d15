# @package _global_
# Two seeds of ner-runne, whose probabilities are averaged
defaults:
  - override /dataset: runne
  - override /baseline: ensemble
  - override /task: ner

seed: 0

baseline:
  runs: [ner-runne/seed-0, ner-runne/seed-1]
