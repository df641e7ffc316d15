# @package _global_
# WSI: each context alone
baseline:
  _target_: baselines.wsi.models.trivial.Singletons
