# @package _global_
# Chinese web titles; splits train, test, test-ambiguous
dataset:
  _target_: baselines.linking.datasets.Ccks2019
  name: ccks2019
  path: null  # your own copy: a file in the form of CCKS 2019's train.json

trainer:
  dev_fraction: 0  # the base is the training texts, so holding some out would lose their entities
