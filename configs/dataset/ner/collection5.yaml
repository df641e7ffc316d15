# @package dataset
# 1,000 news articles; splits train, dev, all
_target_: baselines.ner.datasets.Collection5
name: collection5
path: null  # your own copy: a folder of brat files, or the nerus dump
