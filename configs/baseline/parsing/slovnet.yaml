# @package _global_
# Natasha's slovnet, for Russian; needs no training
baseline:
  _target_: baselines.parsing.models.slovnet.Slovnet
  repair: true  # decode its scores into a tree; false gives slovnet's own heads, with any cycles and extra roots
