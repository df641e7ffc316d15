# @package dataset
# UD Russian Taiga, from social media, poetry and other genres; splits dev, test, all
_target_: baselines.segmentation.datasets.Treebank
name: taiga
path: null  # your own copy: the treebank's folder, or one CoNLL-U file
