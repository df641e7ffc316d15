# @package _global_
# Attaches each word to the one before it; needs no training
baseline:
  _target_: baselines.parsing.models.chain.Chain
