# @package dataset
# Business news, given out by its author; needs dataset.path=
_target_: baselines.ner.datasets.Gareev
name: gareev
path: null  # a folder of .iob files, or one of them
