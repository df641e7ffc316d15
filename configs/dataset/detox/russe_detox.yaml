# @package dataset
# RUSSE 2022; splits train, dev, test (no references)
_target_: baselines.detox.datasets.RusseDetox
name: russe_detox
path: null  # your own copy: the folder that holds <split>.tsv
