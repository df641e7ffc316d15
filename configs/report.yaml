# Any key of evaluate, such as dataset= or gold=, scores the runs and files anew.
output: report.html  # also writes .md and .csv beside it; a name in .md, .csv or .tex writes that alone
title: Results       # heads the page
score: null          # the score that ranks; null takes the task's own
cost: true           # time each run in a fresh process
errors: null         # the worst units to show for each system, at most 100; they quote the gold, so null is 10 on published data and 0 on yours
recorded: true       # put recorded and published figures on the same data beside the runs
results: null        # a folder of recorded results; null takes ours
