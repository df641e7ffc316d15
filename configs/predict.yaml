defaults:
  - common
  - _self_
  - dataset: null     # a named data set; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

run: null     # the run folder to predict with
input: null   # your own inputs, instead of a named data set; - is standard input
split: null   # null takes the data set's default
output: null  # where to write, or - for standard output; null prints the predictions for a person to read
format: null  # null goes by the output's name; table, or one that the task's page lists
piece_size: 1000  # inputs of a file to hold and answer at a time; null takes all at once
dry_run: false  # print the requests that a language model would get, one JSON a line, and send none
finished: null  # baseline.model is trained already, and needs no run; null is true if you name that model
