# @package dataset
# WNUT 2017: rare and new names in English posts; splits train, dev, test
_target_: baselines.ner.datasets.Wnut
name: wnut17
path: null  # your own copy: the folder that holds its three files
