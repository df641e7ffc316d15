# @package _global_
# Shows that prompted_lm runs on MERA's prompts. This model knows little Russian
defaults:
  - override /dataset: rudetox
  - override /baseline: prompted_lm
  - override /task: detox
  - override /protocol: mera

baseline:
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
