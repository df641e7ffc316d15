# @package _global_
# SIM by the full LaBSE, and chrF, for a file named with predictions=
defaults:
  - override /dataset: russe_detox
  - override /baseline: copy
  - override /task: detox
  - override /protocol: russe2022

metrics: [sim, chrf]

protocol:
  sim:
    model: sentence-transformers/LaBSE
    revision: 836121a0533e5664b21c7aacc5d22951f2b8b25b
