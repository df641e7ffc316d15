# @package _global_
# The commonest training answer for the mention's text, or else exact_match
baseline:
  _target_: baselines.linking.models.simple.MostFrequent
