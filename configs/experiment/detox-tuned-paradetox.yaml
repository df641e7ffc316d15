# @package _global_
# LoRA adapters on a small language model, at a size that one core can train
defaults:
  - override /dataset: paradetox
  - override /baseline: tuned_lm
  - override /task: detox

seed: 0

baseline:
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  prompt: '{toxic_comment}'  # it learns the task, so an instruction would only cost time
  predict_batch_size: 32

trainer:
  max_steps: 500
  micro_batch_size: null
  learning_rate: 1.0e-3  # a small model and a short run take a higher rate
