# @package _global_
# Russian named entity recognition, as Naeval scores it
defaults:
  - override /dataset: collection5
  - override /baseline: bert_tagger

task:
  _target_: baselines.ner.task.NerTask
  name: ner
  labels: ${labels}
  replies_of: ${replies_of}
  discontinuous: ${discontinuous}

labels: null         # the names of tags that a file gives as numbers, from 0 on, such as [O,B-PER,I-PER]
replies_of: null     # the system, such as pullenti, whose saved replies predictions= names
discontinuous: null  # cover, split or skip the spans with gaps in your brat files; null refuses them
