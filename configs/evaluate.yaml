defaults:
  - common
  - _self_
  - dataset: null     # a named data set; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

run: null          # the run folder to score
predictions: null  # a file of predictions to score, instead of a run; - is standard input
gold: null         # your own labelled data, instead of a named data set
split: null        # null takes the data set's default
output: null       # where to write the scores as JSON, or - for standard output
details: null      # a new folder for each unit's scores, the predictions and the worst errors, as a run keeps them
finished: null  # baseline.model is trained already, and needs no run; null is true if you name that model
