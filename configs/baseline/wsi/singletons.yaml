# @package _global_
# Each context alone
baseline:
  _target_: baselines.wsi.models.trivial.Singletons
