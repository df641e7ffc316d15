# @package dataset
# UD Russian PUD, from news and Wikipedia; splits test, all
_target_: baselines.segmentation.datasets.Treebank
name: pud
path: null  # your own copy: the treebank's folder, or one CoNLL-U file
