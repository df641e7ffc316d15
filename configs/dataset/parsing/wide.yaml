# @package dataset
# Treebank and GramEval sentences that are in none of the five scored sets; split train
_target_: baselines.parsing.datasets.Pool
name: wide
path: null  # your own copy: a folder that holds the original files, at any depth
