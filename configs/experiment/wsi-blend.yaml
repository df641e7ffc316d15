# @package _global_
# The blend of substitutes and embeddings: the knowledge-free submission for wiki-wiki, and for your own words
defaults:
  - override /dataset: wiki-wiki
  - override /baseline: substitutes
  - override /task: wsi

seed: 0

baseline:
  model: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  encoder: sentence-transformers/LaBSE
  encoder_revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
  blend: true
  view: partly-centred
  margin: 3  # with less, four training words choose a setting that is far worse on others
  max_senses: 6
  min_separation: 0.14  # chosen for these models; submissions keep the default, since RUSSE's words are all ambiguous
