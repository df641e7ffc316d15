# @package dataset
# Russian news with nested entities of 29 types; splits train, dev, test
_target_: baselines.ner.datasets.Nerel
name: nerel
path: null  # your own copy: the folder that holds train/, dev/ and test/
