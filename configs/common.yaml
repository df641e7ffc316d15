# What train, predict and evaluate share.
device: auto     # auto, cpu, cuda or cuda:N
precision: auto  # auto (bf16 where the hardware has it, otherwise fp32), bf16 or fp32
