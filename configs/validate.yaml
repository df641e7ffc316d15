defaults:
  - common
  - _self_
  - dataset: null     # a named data set; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

predictions: null  # the file to check
input: null        # the inputs that it answers, instead of a named data set
gold: null         # or those inputs with their labels, which show more causes of a low score
split: null        # null takes the data set's default
