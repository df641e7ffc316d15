# @package dataset
# GramEval's 55 dev sentences from Wikipedia, for scoring only; split all
_target_: baselines.parsing.datasets.Naeval
name: wiki-dev
path: null  # your own copy: a folder that holds the original files, at any depth
