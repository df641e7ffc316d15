# @package dataset
# GramEval's 65 dev sentences from SynTagRus, for scoring only; split all
_target_: baselines.parsing.datasets.Naeval
name: fiction-dev
path: null  # your own copy: a folder that holds the original files, at any depth
