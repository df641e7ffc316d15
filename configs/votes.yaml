toxicity: null       # the votes on whether a rewrite is toxic: a table, an export of Toloka or MTurk, or a list
meaning: null        # likewise, on whether it keeps the comment's meaning
fluency: null        # likewise, on whether it is fluent
answers:             # your own answers to a question, from the best to the worst, as in 'answers.fluency=[3,2,1]'
  toxicity: null     # null is [false,true]
  meaning: null      # null is [true,false]
  fluency: null      # null is [fluent,partly,no]
min_accuracy: 0.5    # drop a worker whose share of right answers on control tasks is below this
keep_untested: true  # keep a worker who had no control tasks
method: majority     # how votes become a verdict: majority or dawid_skene
min_votes: null      # that a verdict needs; null is over half of all the item's votes, or 1 for dawid_skene
scores: null         # automatic scores to check and calibrate: a folder from evaluate or a table, or a list
folds: 5             # for cross-validating the calibration curves
encoding: null       # of the files that you name, such as cp1251; encoding.meaning= and the like set one's alone
read_as: null        # table, toloka or mturk, if it cannot be told; read_as.meaning= and the like set one's alone
columns: null        # a column's role, as in columns.item=task or columns.meaning.vote=answer
output: null         # where to write it all as JSON, which protocol.curves= reads; a table gets the verdicts alone
