# @package dataset
# Naeval's news from Lenta, for scoring only; split all
_target_: baselines.parsing.datasets.Naeval
name: news
path: null  # your own copy: a folder that holds the original files, at any depth
