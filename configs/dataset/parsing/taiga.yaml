# @package dataset
# UD Russian Taiga; splits dev, test
_target_: baselines.parsing.datasets.Treebank
name: taiga
path: null  # your own copy: a folder that holds the original files, at any depth
