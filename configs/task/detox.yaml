# @package _global_
# Detoxification, as RUSSE 2022 and MERA's ruDetox score it
defaults:
  - /protocol: russe2022
  - override /dataset: russe_detox
  - override /baseline: t5

task:
  _target_: baselines.detox.task.DetoxTask
  name: detox

metrics: null  # some of [sta,sim,fl,j,chrf]; null is chrf for train and bundle, and all of them for evaluate
