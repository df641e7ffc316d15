# @package _global_
# Quick taggers answer the sentences on which they agree, and a slow one answers the rest
baseline:
  _target_: baselines.ner.models.cascade.Cascade
  runs: null              # run folders in brackets, with the slow one last; `train` takes EXPERIMENT/seed-N too
  predict_batch_size: 16  # windows per batch in prediction; a CUDA GPU takes more
