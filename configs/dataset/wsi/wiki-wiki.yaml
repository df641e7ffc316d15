# @package dataset
# Wikipedia's senses and contexts; splits train, test
_target_: baselines.wsi.datasets.Russe
name: wiki-wiki
path: null  # your own copy: the folder that holds train.csv
