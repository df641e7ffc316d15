# @package dataset
# Chinese surgery terms, with no context or NIL; splits train, dev, test
_target_: baselines.linking.datasets.Chip2019
name: chip2019
path: null  # your own copy: the folder that holds code.txt and chip_cdn_<split>.csv
