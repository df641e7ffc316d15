defaults:
  - common
  - _self_
  - dataset: null   # a named data set to take the contexts from; a run has its own
  - baseline: null  # the system, if there is no run
  - task: wsi
  - experiment: null  # all the settings of a recorded result

run: null          # a trained run; a baseline that needs no training can do without
word: null         # the word whose senses to list; null takes every word of the contexts
input: null        # your own contexts, as a table or as plain sentences; null takes the run's data
split: null        # of the data set; null takes the first that has the word
keywords: 10       # to show for each sense
examples: 3        # contexts to show for each sense
neighbours: 10     # nearest words to show for each sense of baseline=adagram
