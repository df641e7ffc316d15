defaults:
  - common
  - _self_
  - dataset: null     # a named data set, which may bring what the baseline needs; the task has a default
  - baseline: null    # the system; the task has a default
  - task: null        # required, unless a run or an experiment gives it
  - experiment: null  # all the settings of a recorded result

run: null          # a run folder, an export or a Hub id
finished: null     # baseline.model is trained already, and needs no run; null is true if you name that model
precision: fp32    # auto or bf16 may be quicker, but then a text's batch can change how its answer is rounded
cache_outputs: false  # true keeps a language model's replies to all clients on disk, without limit
host: 127.0.0.1    # the address to listen on; 0.0.0.0 lets in anyone who can reach this machine
port: 8080         # 0 takes a free one
allowed_hosts: []  # other names that clients call this server by, such as a proxy's
max_bytes: 250000  # of a request's body
max_texts: 1000    # in a request
queue_size: 64     # requests that may wait for the model
batch_texts: 32    # waiting requests are answered together until they have this many texts
