# @package _global_
# What prompted_lm and tuned_lm share, in every task
baseline:
  revision: null         # a Hub commit; null takes the latest, and a run pins it
  template: null         # a Jinja file for one turn of the prompt, in place of the task's
  shots: null            # solved examples before each question; null takes 5 if there is training data
  examples: random       # the same ones for every question, or the nearest to each
  examples_seed: 1234    # draws the random ones
  max_tokens: null       # of a reply; null goes by the question's length
  retries: 2             # for a reply that is cut or cannot be parsed
  allow_failures: false  # true counts a question that has no usable reply as unanswered, and goes on
