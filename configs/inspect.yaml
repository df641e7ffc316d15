defaults:
  - common
  - _self_
  - dataset: null     # a named data set, instead of gold=
  - baseline: null    # not used here
  - task: null        # required, unless an experiment gives it
  - experiment: null  # the task and the data set of a recorded result

gold: null           # your labelled file
split: null          # of a named data set: one, or several as in [train,test]; null takes them all
against: null        # other splits to check for overlap with it: a file, or several as in [dev.csv,test.csv]
annotators: null     # files that label the same inputs, as in [anna.csv,boris.csv], to measure their agreement
near: 0.7            # the Jaccard index of character 5-grams from which two texts are near duplicates; null skips them
output: null         # where to write all the figures and ids as JSON
split_dir: null      # a new folder for train, dev and test splits of the data
dev_share: 0.1       # of the inputs, for the dev split
test_share: 0.1      # of the inputs, for the test split
split_seed: 0        # decides which inputs go where
inputs_output: null  # a new file for the data's inputs, without their gold
