# @package _global_
# No spans at all; needs no training
baseline:
  _target_: baselines.ner.models.no_entities.NoEntities
