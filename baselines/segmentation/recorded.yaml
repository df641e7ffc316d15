format_version: 1
results:
- system: segmentation-taiga
  experiment: segmentation-taiga
  evaluate: [dataset=taiga, split=all]
  tolerance: 0.005
  use: trained on 7 of its 3,569 inputs
  data: taiga-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:c5c07b2b
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 1453
  seeds:
    0: {sentence_f1: 0.735374, token_f1: 0.983977, sentence_errors: 84.148728, token_errors: 13.217098}
  intervals:
    sentence_f1: [0.685699, 0.783134]
  cost: {startup_seconds: 0.58, items_per_second: 393.1, peak_memory_mb: 76, disk_mb: 1.11}
- system: segmentation-razdel
  experiment: segmentation-razdel
  evaluate: [dataset=taiga, split=all]
  tolerance: 0.0002
  data: taiga-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:c5c07b2b
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1453
  seeds:
    0: {sentence_f1: 0.707339, token_f1: 0.957427, sentence_errors: 105.675147, token_errors: 37.612486}
  intervals:
    sentence_f1: [0.652365, 0.75821]
  cost: {startup_seconds: 0.77, items_per_second: 444.49, peak_memory_mb: 42, disk_mb: 0.0}
- system: segmentation-regex
  experiment: segmentation-regex
  evaluate: [dataset=taiga, split=all]
  tolerance: 0.0002
  data: taiga-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:c5c07b2b
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1453
  seeds:
    0: {sentence_f1: 0.604551, token_f1: 0.932251, sentence_errors: 253.424658, token_errors: 63.484252}
  intervals:
    sentence_f1: [0.554796, 0.653384]
  cost: {startup_seconds: 0.57, items_per_second: 1851.5, peak_memory_mb: 42, disk_mb: 0.0}
- system: segmentation-taiga
  experiment: segmentation-taiga
  evaluate: [dataset=gsd, split=all]
  tolerance: 0.005
  data: gsd-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:79496b33
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 728
  seeds:
    0: {sentence_f1: 0.954774, token_f1: 0.992623, sentence_errors: 20.20202, token_errors: 6.861382}
  intervals:
    sentence_f1: [0.930467, 0.973842]
  cost: {startup_seconds: 0.57, items_per_second: 496.6, peak_memory_mb: 76, disk_mb: 1.11}
- system: segmentation-razdel
  experiment: segmentation-razdel
  evaluate: [dataset=gsd, split=all]
  tolerance: 0.0002
  data: gsd-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:79496b33
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 728
  seeds:
    0: {sentence_f1: 0.913295, token_f1: 0.92644, sentence_errors: 53.872054, token_errors: 103.198887}
  intervals:
    sentence_f1: [0.882872, 0.941711]
  cost: {startup_seconds: 0.58, items_per_second: 748.01, peak_memory_mb: 42, disk_mb: 0.0}
- system: segmentation-regex
  experiment: segmentation-regex
  evaluate: [dataset=gsd, split=all]
  tolerance: 0.0002
  data: gsd-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:79496b33
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 728
  seeds:
    0: {sentence_f1: 0.92916, token_f1: 0.90162, sentence_errors: 43.771044, token_errors: 123.319425}
  intervals:
    sentence_f1: [0.896165, 0.957503]
  cost: {startup_seconds: 0.55, items_per_second: 1435.45, peak_memory_mb: 42, disk_mb: 0.0}
- system: segmentation-taiga
  experiment: segmentation-taiga
  evaluate: [dataset=pud, split=all]
  tolerance: 0.005
  data: pud-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:0cf019c9
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 1212
  seeds:
    0: {sentence_f1: 0.989516, token_f1: 0.993183, sentence_errors: 8.0, token_errors: 7.027675}
  intervals:
    sentence_f1: [0.980935, 0.995889]
  cost: {startup_seconds: 0.54, items_per_second: 331.13, peak_memory_mb: 76, disk_mb: 1.11}
- system: segmentation-razdel
  experiment: segmentation-razdel
  evaluate: [dataset=pud, split=all]
  tolerance: 0.0002
  data: pud-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:0cf019c9
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1212
  seeds:
    0: {sentence_f1: 0.989516, token_f1: 0.992642, sentence_errors: 8.0, token_errors: 6.156025}
  intervals:
    sentence_f1: [0.980935, 0.995889]
  cost: {startup_seconds: 0.57, items_per_second: 370.34, peak_memory_mb: 43, disk_mb: 0.0}
- system: segmentation-regex
  experiment: segmentation-regex
  evaluate: [dataset=pud, split=all]
  tolerance: 0.0002
  data: pud-all
  signature: segmentation|conll2018-f1|errors:naeval|gold:0cf019c9
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1212
  seeds:
    0: {sentence_f1: 0.954389, token_f1: 0.992646, sentence_errors: 43.0, token_errors: 6.373938}
  intervals:
    sentence_f1: [0.93531, 0.971971]
  cost: {startup_seconds: 0.62, items_per_second: 2142.31, peak_memory_mb: 43, disk_mb: 0.0}
