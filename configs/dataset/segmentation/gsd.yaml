# @package dataset
# UD Russian GSD, from Wikipedia; splits dev, test, all
_target_: baselines.segmentation.datasets.Treebank
name: gsd
path: null  # your own copy: the treebank's folder, or one CoNLL-U file
