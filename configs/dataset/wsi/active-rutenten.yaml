# @package dataset
# Active Dictionary senses, web contexts; train only
_target_: baselines.wsi.datasets.Russe
name: active-rutenten
path: null  # your own copy: the folder that holds train.csv
