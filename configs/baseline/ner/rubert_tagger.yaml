# @package _global_
# Bert_tagger on a Russian-only BERT (not run: we have no figures for it)
defaults:
  - bert_tagger
  - _self_

baseline:
  model: ai-forever/ruBert-base
