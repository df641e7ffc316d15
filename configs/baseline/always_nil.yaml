# @package _global_
# Linking: NIL for every mention
baseline:
  _target_: baselines.linking.models.simple.AlwaysNil
