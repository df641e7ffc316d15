# @package dataset
# UD Russian GSD; splits dev, test
_target_: baselines.parsing.datasets.Treebank
name: gsd
path: null  # your own copy: a folder that holds the original files, at any depth
