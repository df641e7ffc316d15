# @package dataset
# RuDSI, for reporting only; split test
_target_: baselines.wsi.datasets.Rudsi
name: rudsi
path: null  # your own copy: the folder that holds rudsi_russe18.tsv
