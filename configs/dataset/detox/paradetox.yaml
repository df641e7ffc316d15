# @package dataset
# The English ParaDetox; splits train, dev, test (ours)
_target_: baselines.detox.datasets.ParaDetox
name: paradetox
path: null  # your own copy: paradetox.tsv
