# What train, predict and evaluate share.
device: auto     # auto, cpu, cuda or cuda:N
precision: auto  # auto (bf16 where the hardware has it, otherwise fp32), bf16 or fp32
kb: null         # linking: a knowledge base, instead of the data set's or the run's
