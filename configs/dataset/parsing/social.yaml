# @package dataset
# Naeval's posts from social networks, for scoring only; split all
_target_: baselines.parsing.datasets.Naeval
name: social
path: null  # your own copy: a folder that holds the original files, at any depth
