# @package dataset
# RUSSE 2015's relations from the thesaurus RuThes Lite; splits train, test, all and submission
_target_: baselines.similarity.datasets.Russe
name: rt
path: null  # your own copy: the folder that holds RUSSE's CSV files
