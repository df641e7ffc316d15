# @package dataset
# The part of wide that is in no treebank's test file either; split train
_target_: baselines.parsing.datasets.Pool
name: strict
path: null  # your own copy: a folder that holds the original files, at any depth
