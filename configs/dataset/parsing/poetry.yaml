# @package dataset
# Naeval's poetry, for scoring only; split all
_target_: baselines.parsing.datasets.Naeval
name: poetry
path: null  # your own copy: a folder that holds the original files, at any depth
