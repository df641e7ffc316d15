defaults:
  - common
  - _self_
  - dataset: null     # a named data set; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

run_dir: null     # where the run is written; null makes a new folder under runs/
train_file: null  # your own labelled data, instead of a named data set; several go in brackets
more_datasets: []  # named data sets to train on as well; dataset=[a,b] puts b here
dev_file: null    # labelled data that chooses the best model, instead of the dev split
folds: null       # cross-validate: train a run for each of this many folds, and score their held-out answers
fold: null        # train only the run that holds out this fold, from 1
init_from: null   # a finished run to fine-tune
first_stage: null  # an experiment whose run this one starts from; it is trained first, and only once
teacher: null     # a run, or an experiment, whose answers to `unlabelled` are added to the training data
unlabelled: null  # plain texts for the teacher, one on each line, or corpora:<name>, or datasets:<name>
unlabelled_texts: null  # how many of them to sample; null takes all
unlabelled_new_names: 0  # above 0, label only the sentences in which this share of the words are new names
teacher_precision: auto  # that of the teacher's prediction, such as int8
first_stage_dir: null  # keeps those runs and labels; null is runs/reproduce, so that `reproduce` shares them
resume: null      # a stopped run, or a folder of folds, to continue
seed: 0           # decides new weights, batch order and dropout
tracker: none     # none or wandb

trainer:                       # a baseline's file overrides these with its own recipe
  epochs: 1                    # passes over the training data
  max_steps: null              # steps to take; overrides epochs
  batch_size: 8                # items a step, over all processes
  micro_batch_size: null       # items a forward pass; changes memory, not the result
  learning_rate: 5.0e-5        # the peak
  schedule: linear             # after the peak, the rate falls in a line or is constant
  warmup_fraction: 0.1         # share of the steps spent rising to the peak
  weight_decay: 0.01           # AdamW's, on matrices only
  max_grad_norm: 1.0           # null turns clipping off
  compile: false               # torch.compile the layers: a slow start; meant for a GPU, no gain on a CPU
  quick_dropout: true          # faster steps with other masks, as if another seed; false takes torch's
  gradient_checkpointing: false  # compute activations again in the backward pass: less memory, more time
  lora_rank: null              # train LoRA adapters of this rank, such as 8, and the head; null trains all
  lora_alpha: null             # an adapter is scaled by this over its rank; null is twice the rank
  layer_decay: 1               # each layer's learning rate is this times that of the layer above
  dev_fraction: 0.1            # share of train held out if there is no dev data; 0 keeps the last model
  select_by: null              # the score that chooses the model and ranks a sweep; null takes the task's own
  eval_every_steps: null       # null scores dev after each epoch; the last step is always scored
  patience: null               # stop after this many evaluations without a better score
  checkpoint_every_steps: 200  # null saves only on SIGTERM or Ctrl-C
