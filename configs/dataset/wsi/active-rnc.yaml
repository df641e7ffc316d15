# @package dataset
# Active Dictionary senses, National Corpus contexts; train only
_target_: baselines.wsi.datasets.Russe
name: active-rnc
path: null  # your own copy: the folder that holds train.csv
