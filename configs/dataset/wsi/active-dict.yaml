# @package dataset
# The Active Dictionary's senses and examples; splits train, test
_target_: baselines.wsi.datasets.Russe
name: active-dict
path: null  # your own copy: the folder that holds train.csv
