# @package _global_
# Any Hub seq2seq model, with the organisers' ruT5 recipe (ruT5 itself is not run)
baseline:
  _target_: baselines.detox.models.t5.T5
  model: ai-forever/ruT5-base  # a Hub id or a folder
  revision: null               # a Hub commit; null takes the latest, and run.json records which
  beams: 3                     # 1 decodes greedily
  repetition_penalty: 3.0      # 1 turns it off
  max_tokens: 64               # a longer comment goes in pieces: a model that learned from short ones drops text
  predict_batch_size: 32       # comments per batch in prediction

trainer:
  max_steps: 10000        # naming trainer.epochs turns this off
  batch_size: 16          # pairs of a comment and a reference
  learning_rate: 3.0e-5   # with the four keys below, the organisers' plain Adam
  schedule: constant
  warmup_fraction: 0
  weight_decay: 0
  max_grad_norm: null
  eval_every_steps: 1000
