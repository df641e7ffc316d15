# @package _global_
# A random sense for each context
baseline:
  _target_: baselines.wsi.models.trivial.Random
  senses: 2  # to choose from
  seed: ${oc.select:seed,0}  # the seed of the run, if there is one
