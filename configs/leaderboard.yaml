defaults:
  - common
  - _self_
  - dataset: null     # a named data set; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless the bundle or an experiment gives it
  - experiment: null  # all the settings of a recorded result

submissions: null         # the folders or zips that hold all the teams, which may also come as plain arguments
output: leaderboard.html  # also writes .md, .csv and .tex beside it; a name in one of those writes that alone
title: Leaderboard        # heads the page
gold: null                # your labelled file, instead of a named data set
split: null               # null takes the data set's default
private_gold: null        # a labelled file for a second, private part
private_split: null       # or a split
private_fraction: null    # or this share of the gold's documents, words or comments
bundle: null              # the competition that the submissions were made for; gold= then corrects its labels
score: null               # the score that ranks; null takes the task's own
pick: last                # which of a team's valid submissions counts: last or best_public
teams: null               # a table that renames and merges teams, or names the file that counts, with columns for the roles name and team
max_megabytes: 200        # refuse a submission that is larger than this, once unpacked
max_seconds: null         # of processor time for one submission; null gives 7, and 30 for each MB of gold
max_memory_megabytes: null  # for one submission; null gives 600, and 100 for each MB of gold
