# @package _global_
# The comment as it is; needs no training
baseline:
  _target_: baselines.detox.models.simple.Copy
