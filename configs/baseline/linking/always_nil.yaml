# @package _global_
# NIL for every mention
baseline:
  _target_: baselines.linking.models.simple.AlwaysNil
