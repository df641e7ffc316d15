# @package _global_
# Averages the probabilities of trained taggers; name them with baseline.runs=
baseline:
  _target_: baselines.ner.models.ensemble.Ensemble
  runs: null              # run folders in brackets, or a folder of folds or of a sweep; `train` takes EXPERIMENT/seed-N too
  weights: null           # one for each run, such as [2,1]; null weighs them alike
  pooling: 0.5            # weight of the mean over a word's occurrences in deciding its type; not for span taggers
  predict_batch_size: 16  # windows per batch in prediction; a CUDA GPU takes more
