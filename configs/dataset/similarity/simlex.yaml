# @package dataset
# Russian SimLex-965, for reporting only; split all
_target_: baselines.similarity.datasets.Naeval
name: simlex
path: null  # your own copy: the folder that holds ru_simlex965_tagged.tsv
