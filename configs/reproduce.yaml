experiment: null         # names, which may also come as plain arguments
task: null               # or all of a task's recorded results
seeds: null              # such as 0,1,2; null takes the recorded ones
run_dir: runs/reproduce  # holds a folder for each experiment, and in it one for each seed
results: null            # a folder of recorded results; null takes ours
record: false            # write the new figures there
cost: false              # with record, also time each run in a fresh process
device: auto             # auto, cpu, cuda, cuda:N or mps
precision: null          # null takes the recorded one, or else auto
tracker: none            # none or wandb
