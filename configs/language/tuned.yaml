# @package _global_
# What tuned_lm has in every task
defaults:
  - prompting
  - _self_

baseline:
  model: Qwen/Qwen2.5-1.5B-Instruct  # a Hub id or a folder (this one is not run)
  shots: 0                # the model learns from the examples instead
  predict_batch_size: 16  # prompts per batch

trainer:
  epochs: 2
  batch_size: 16
  micro_batch_size: 4    # prompts can be long
  learning_rate: 3.0e-4  # for adapters; training all the weights takes about a tenth of it
  warmup_fraction: 0.05
  lora_rank: 16
