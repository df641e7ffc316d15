# The settings of `baselines.load`.
defaults:
  - common
  - _self_
  - dataset: null     # a named data set, which may bring what the baseline needs; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

run: null       # a run folder, an export or a Hub id
finished: null  # baseline.model is trained already, and needs no run; null is true if you name that model
cache_outputs: false  # true keeps a language model's replies in your cache folder
