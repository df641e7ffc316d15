# @package _global_
# The entry with the mention's text as its name or alias, or else NIL
baseline:
  _target_: baselines.linking.models.simple.ExactMatch
