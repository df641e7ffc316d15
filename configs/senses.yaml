defaults:
  - _self_
  - dataset: null
  - baseline: null
  - task: wsi

run: null       # a run of baseline=adagram
word: null      # the word whose senses to list
neighbours: 10  # nearest words to show for each sense
