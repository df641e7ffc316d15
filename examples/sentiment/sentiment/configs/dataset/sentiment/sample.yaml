# @package dataset
# A few model-written reviews; splits train, dev
_target_: sentiment.task.Sample
name: sample
path: null  # a folder laid out like the sample
