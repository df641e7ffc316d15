# @package _global_
# Asks a language model, as MERA's zero-shot setting does; needs no training (this model is not run)
baseline:
  _target_: baselines.detox.models.prompted_lm.PromptedLm
  model: Qwen/Qwen2.5-7B-Instruct  # a Hub id or a folder; this one takes 15 GB in bf16
  revision: null                   # a Hub commit; null takes the latest
  prompt: null                     # with {toxic_comment}; null takes a record's instruction, or else ours
  predict_batch_size: 8            # comments per batch
