format_version: 1
results:
- system: detox-fl
  experiment: detox-fl
  evaluate: [split=dev]
  tolerance: 0.015
  note: six layers of LaBSE
  data: russe_detox-dev
  signature: detox_fl|auc|gold:69e6cd8e
  hardware: Intel Xeon 2.60GHz × 2, fp32
  precision: fp32
  units: 3832
  seeds:
    0: {auc: 0.901887, auc_sources: 0.854894}
  intervals:
    auc: [0.889016, 0.913974]
