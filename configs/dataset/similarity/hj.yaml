# @package dataset
# RUSSE 2015's graded human judgements; splits train, test, all and submission
_target_: baselines.similarity.datasets.Russe
name: hj
path: null  # your own copy: the folder that holds RUSSE's CSV files
