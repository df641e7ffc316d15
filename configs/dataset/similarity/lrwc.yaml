# @package dataset
# LRWC's judgements of hypernyms, for reporting only; split all
_target_: baselines.similarity.datasets.Naeval
name: lrwc
path: null  # your own copy: the folder that holds lrwc.tsv
