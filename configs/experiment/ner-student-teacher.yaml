# @package _global_
# ner-student's teacher: ner-collection5 answers the sentences on which slovnet and the first stage differ
defaults:
  - override /dataset: collection5
  - override /baseline: cascade
  - override /task: ner

seed: 0

baseline:
  runs: [ner-slovnet, ner-student-draft, ner-collection5]
