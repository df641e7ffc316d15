defaults:
  - common
  - _self_
  - dataset: null
  - baseline: null
  - task: wsi

run: null     # a trained run of baseline=adagram or baseline=autoextend
output: null  # word2vec's text format, or its binary one if the name has .bin; it may end in .gz, .bz2 or .xz
