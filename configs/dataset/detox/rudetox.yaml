# @package dataset
# MERA's form of russe_detox, with prompts; splits train, test (RUSSE's dev)
_target_: baselines.detox.datasets.RuDetox
name: rudetox
path: null  # your own copy: the test split, as JSON or CSV
