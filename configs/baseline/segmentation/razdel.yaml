# @package _global_
# Natasha's rules for Russian; needs no training
baseline:
  _target_: baselines.segmentation.models.rules.Razdel
