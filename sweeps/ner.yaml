# A wandb sweep of the tagger's recipe. From the root of a clone:
#   wandb sweep sweeps/ner.yaml
#   wandb agent <the id that it prints>
program: train.py
method: bayes
run_cap: 20
metric:
  name: dev/f1
  goal: maximize
early_terminate:  # after 2, 4 and 8 evaluations, a run goes on only if it is in the better half
  type: hyperband
  min_iter: 2
  eta: 2
parameters:
  trainer.learning_rate: {distribution: log_uniform_values, min: 2.0e-5, max: 2.0e-4}
  trainer.batch_size: {values: [8, 16]}
  trainer.epochs: {values: [1, 2]}
command:
  - ${env}
  - WANDB_LOG_MODEL=false  # twenty models would fill a team's storage
  - ${interpreter}
  - ${program}
  - experiment=ner-collection5
  - tracker=wandb
  - trainer.eval_every_steps=50  # a run is judged by the scores that it has logged
  - ${args_no_hyphens}
