# @package dataset
# BTS senses, web contexts; train only
_target_: baselines.wsi.datasets.Russe
name: bts-rutenten
path: null  # your own copy: the folder that holds train.csv
