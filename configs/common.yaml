# What the verbs that build a task share.
device: auto      # auto, cpu, cuda, cuda:N or mps
precision: auto   # auto (bf16 where native, else fp16 or fp32), bf16, fp16, tf32, fp32; to predict, also fast or int8
encoding: null    # of the files that you name, such as cp1251; encoding.gold= and the like set one's alone
read_as: null     # the format of your data files, if it cannot be told; read_as.gold= and the like set one's alone
columns: null     # a column's role, as in columns.id=key or columns.gold.id=key; text_column= is short for columns.text=
cache_outputs: true  # let a baseline keep what its model computes for each input, in your cache folder
trust_run: false  # let a run from the Hub name code that is not one of our baselines
