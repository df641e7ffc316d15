# @package dataset
# Russian news, linked to Wikidata; splits train, dev, test
_target_: baselines.linking.datasets.Nerel
name: nerel
path: null  # your own copy: the folder that holds train/, dev/ and test/
