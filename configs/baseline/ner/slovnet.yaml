# @package _global_
# Natasha's slovnet, for Russian; needs no training
baseline:
  _target_: baselines.ner.models.slovnet.Slovnet
