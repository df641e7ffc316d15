# @package _global_
# A small language model on English posts, with five examples in its prompt
defaults:
  - override /dataset: wnut17
  - override /baseline: prompted_lm
  - override /task: ner

seed: 0

baseline:
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  predict_batch_size: 32
  allow_failures: true  # so small a model writes on without end now and then
