# @package dataset
# RuNNE 2022: nested entities of 29 types, three of them rare; splits train, dev, test
_target_: baselines.ner.datasets.Runne
name: runne
path: null  # your own copy: the folder that holds train.jsonl, test.jsonl and test_with_answers.jsonl
dev_path: null  # your own copy of NEREL: the folder that holds dev/
