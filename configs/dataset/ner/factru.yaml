# @package dataset
# FactRuEval 2016; splits dev, test, all
_target_: baselines.ner.datasets.FactRu
name: factru
path: null  # your own copy: the folder that holds devset/ and testset/
