# @package _global_
# Natasha's slovnet, from the extra of that name; needs no training
baseline:
  _target_: baselines.parsing.models.slovnet.Slovnet
