# @package dataset
# A small model-written set that ships in the package
_target_: baselines.similarity.datasets.Sample
name: sample
path: null  # a folder laid out like the sample
