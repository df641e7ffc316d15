# @package dataset
# Wikipedia sentences with automatic labels; needs dataset.path=
_target_: baselines.ner.datasets.WikiNer
name: wikiner
path: null  # aij-wikiner-ru-wp3, compressed or not
