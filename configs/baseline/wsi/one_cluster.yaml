# @package _global_
# All the contexts of a word together
baseline:
  _target_: baselines.wsi.models.trivial.OneCluster
