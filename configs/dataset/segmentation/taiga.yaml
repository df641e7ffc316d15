# @package dataset
# UD Russian Taiga, mostly social media and poetry; splits dev, test, all
_target_: baselines.segmentation.datasets.Treebank
name: taiga
path: null  # your own copy: the treebank's folder, or one CoNLL-U file
