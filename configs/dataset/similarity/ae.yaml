# @package dataset
# RUSSE 2015's associations from the Russian Associative Thesaurus; splits train, test, all and submission
_target_: baselines.similarity.datasets.Russe
name: ae
path: null  # your own copy: the folder that holds RUSSE's CSV files
