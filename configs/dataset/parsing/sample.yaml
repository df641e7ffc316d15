# @package dataset
# Model-written sentences for trying the commands; splits train, dev, test
_target_: baselines.parsing.datasets.Sample
name: sample
path: null  # a folder with train.conllu, dev.conllu and test.conllu
