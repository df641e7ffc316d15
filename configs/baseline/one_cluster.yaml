# @package _global_
# WSI: all the contexts of a word together
baseline:
  _target_: baselines.wsi.models.trivial.OneCluster
