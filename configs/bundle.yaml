defaults:
  - common
  - _self_
  - dataset: null     # a named data set; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

output: competition.zip  # the bundle; its gold and the map of its ids go in competition-reference/
title: null              # null names the task and the data set
gold: null               # your labelled file for the public phase, instead of a named data set
split: null              # the public phase's split; null takes the data set's default
private_gold: null       # a labelled file for a second, private phase
private_split: null      # or a split
private_fraction: null   # or this share of the public data's documents, words or comments
allow_overlap: false     # let the public and the private data have equal texts
run: null                # makes the starting kit's submission, unless it has seen your gold; null takes baseline=, or a trivial one
start: null              # a date such as 2027-03-01; null is today
private_start: null      # null is 30 days after the start
end: null                # null leaves the last phase open
submissions_per_day: 5   # for each participant
submissions_per_phase: null  # for each participant; null allows the daily number on each day of the phase, or of a year if it has no end
terms: null              # your Markdown file of rules; null takes two sentences of ours
docker_image: null       # null takes python:3.11-slim
