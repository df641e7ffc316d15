# @package dataset
# Weibo posts, given out by the organisers; needs dataset.path=
_target_: baselines.linking.datasets.Nlpcc2014
name: nlpcc2014
path: null  # a folder with train.xml, test.xml and kb.xml
