# @package _global_
# detox-edit-tagger at a lower threshold, on truecased comments, with XLM-R to fill its gaps
defaults:
  - override /dataset: russe_detox
  - override /baseline: tag_and_fill
  - override /task: detox

seed: 0

baseline:
  tagger: detox-edit-tagger
  model: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089

trainer:
  epochs: 2
  batch_size: 32
  learning_rate: 1.0e-4
  eval_every_steps: 1000  # more than the run has, so that only the last step is scored
