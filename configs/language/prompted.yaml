# @package _global_
# What prompted_lm has in every task
defaults:
  - prompting
  - _self_

baseline:
  model: Qwen/Qwen2.5-7B-Instruct  # a Hub id, a folder, or the server's name for a model; this one takes 15 GB (not run)
  url: null              # a server with OpenAI's chat API, as in http://localhost:8000/v1; null runs the model here
  concurrency: 16        # requests to the server at once
  timeout_seconds: 300   # for each of them
  predict_batch_size: 8  # prompts per batch, if the model runs here
