format_version: 1
results:
- system: detox-sta
  experiment: detox-sta
  evaluate: [split=dev]
  tolerance: 0.01
  note: MiniLM
  data: russe_detox-dev
  signature: detox_sta|auc|gold:f8a2eca4
  hardware: Intel Xeon 2.60GHz × 2, fp32
  precision: fp32
  units: 1916
  seeds:
    0: {auc: 0.982487}
  intervals:
    auc: [0.977006, 0.987136]
