# @package dataset
# UD Russian PUD, for scoring only; split test
_target_: baselines.parsing.datasets.Treebank
name: pud
path: null  # your own copy: a folder that holds the original files, at any depth
