# @package dataset
# BSNLP 2019, Russian part; splits train, test, all
_target_: baselines.ner.datasets.Bsnlp
name: bsnlp
path: null  # your own copy: the folder that holds train*/ and test*/
strip_mentions: false  # true restores the spans that Naeval loses to stray blanks; the signature says so
