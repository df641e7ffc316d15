# @package dataset
# BTS senses, National Corpus contexts; splits train, test
_target_: baselines.wsi.datasets.Russe
name: bts-rnc
path: null  # your own copy: the folder that holds train.csv
