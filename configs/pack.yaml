defaults:
  - common
  - _self_
  - dataset: null     # a named data set; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

predictions: null  # the file to pack
run: null          # or a run, which predicts now
input: null        # the inputs, instead of a named data set
split: null        # null takes the data set's default
format: null       # null takes what the data set's organisers ask for
output: null       # null writes submission.zip, or a plain file if the task takes no zip
finished: null  # baseline.model is trained already, and needs no run; null is true if you name that model
