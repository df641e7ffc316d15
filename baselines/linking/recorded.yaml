format_version: 1
results:
- system: linking-chip2019
  experiment: linking-chip2019
  evaluate: [split=test]
  tolerance: 0.01
  use: trained on 7 of its 1,901 inputs
  data: chip2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:c6d32a72
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1901
  seeds:
    0: {accuracy: 0.910047, accuracy_linkable: 0.910047, nil_precision: 0.0, nil_recall: 0.0, candidate_recall: 0.993161, accuracy_retrieved: 0.916314}
  intervals:
    accuracy: [0.896775, 0.922672]
  cost: {startup_seconds: 4.48, items_per_second: 143.74, peak_memory_mb: 615, disk_mb: 4.3}
- system: linking-transfer
  experiment: linking-nerel
  evaluate: [dataset=chip2019, split=test]
  tolerance: 0.01
  note: trained on nerel, and given only chip2019's knowledge base
  data: chip2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:c6d32a72
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1901
  seeds:
    0: {accuracy: 0.496581, accuracy_linkable: 0.496581, nil_precision: 0.0, nil_recall: 0.0, candidate_recall: 0.890058, accuracy_retrieved: 0.55792}
  intervals:
    accuracy: [0.475013, 0.5192]
  cost: {startup_seconds: 4.64, items_per_second: 1840.93, peak_memory_mb: 551, disk_mb: 10.27}
- system: linking-untrained
  experiment: linking-untrained
  evaluate: [split=test]
  tolerance: 0.005
  data: chip2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:c6d32a72
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1901
  seeds:
    0: {accuracy: 0.494477, accuracy_linkable: 0.494477, nil_precision: 0.0, nil_recall: 0.0, candidate_recall: 0.890058, accuracy_retrieved: 0.555556}
  intervals:
    accuracy: [0.472909, 0.517096]
- system: linking-most-frequent
  experiment: linking-most-frequent
  evaluate: [split=test]
  tolerance: 0.005
  data: chip2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:c6d32a72
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 1901
  seeds:
    0: {accuracy: 0.052078, accuracy_linkable: 0.052078, nil_precision: 0.0, nil_recall: 0.0}
  intervals:
    accuracy: [0.042083, 0.062073]
- system: linking-exact-match
  experiment: linking-exact-match
  evaluate: [split=test]
  tolerance: 0.0
  data: chip2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:c6d32a72
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 1901
  seeds:
    0: {accuracy: 0.048396, accuracy_linkable: 0.048396, nil_precision: 0.0, nil_recall: 0.0}
  intervals:
    accuracy: [0.038927, 0.057864]
- system: linking-always-nil
  experiment: linking-always-nil
  evaluate: [split=test]
  tolerance: 0.0
  data: chip2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:c6d32a72
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 1901
  seeds:
    0: {accuracy: 0.0, accuracy_linkable: 0.0, nil_precision: 0.0, nil_recall: 0.0}
  intervals:
    accuracy: [0.0, 0.0]
- system: The best entry
  published: CHIP 2019
  note: on all rows, of which we score a part
  data: chip2019-test
  signature: CHIP 2019's own scoring
  seeds:
    0: {accuracy: 0.9483}
- system: linking-nerel
  experiment: linking-nerel
  evaluate: [split=test]
  tolerance: 0.01
  data: nerel-test
  signature: linking|nlpcc2014-micro-accuracy|gold:86a64f5e
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 93
  seeds:
    0: {accuracy: 0.806343, accuracy_linkable: 0.788355, nil_precision: 0.556317, nil_recall: 0.898734, candidate_recall: 0.866297, accuracy_retrieved: 0.910028}
  intervals:
    accuracy: [0.785476, 0.826208]
  cost: {startup_seconds: 5.17, items_per_second: 24.77, peak_memory_mb: 785, disk_mb: 10.27}
- system: linking-untrained
  experiment: linking-untrained
  train: [dataset=nerel]
  evaluate: [split=test]
  tolerance: 0.005
  data: nerel-test
  signature: linking|nlpcc2014-micro-accuracy|gold:86a64f5e
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 93
  seeds:
    0: {accuracy: 0.678442, accuracy_linkable: 0.626309, nil_precision: 0.414702, nil_recall: 0.946203, candidate_recall: 0.785582, accuracy_retrieved: 0.797255}
  intervals:
    accuracy: [0.651551, 0.706506]
- system: linking-most-frequent
  experiment: linking-most-frequent
  train: [dataset=nerel]
  evaluate: [split=test]
  tolerance: 0.005
  data: nerel-test
  signature: linking|nlpcc2014-micro-accuracy|gold:86a64f5e
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 93
  seeds:
    0: {accuracy: 0.693657, accuracy_linkable: 0.646026, nil_precision: 0.377948, nil_recall: 0.938291}
  intervals:
    accuracy: [0.668409, 0.719038]
- system: linking-exact-match
  experiment: linking-exact-match
  train: [dataset=nerel]
  evaluate: [split=test]
  tolerance: 0.0
  data: nerel-test
  signature: linking|nlpcc2014-micro-accuracy|gold:86a64f5e
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 93
  seeds:
    0: {accuracy: 0.539195, accuracy_linkable: 0.451633, nil_precision: 0.276671, nil_recall: 0.988924}
  intervals:
    accuracy: [0.512535, 0.566727]
- system: linking-always-nil
  experiment: linking-always-nil
  train: [dataset=nerel]
  evaluate: [split=test]
  tolerance: 0.0
  data: nerel-test
  signature: linking|nlpcc2014-micro-accuracy|gold:86a64f5e
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 93
  seeds:
    0: {accuracy: 0.162971, accuracy_linkable: 0.0, nil_precision: 0.162971, nil_recall: 1.0}
  intervals:
    accuracy: [0.132997, 0.193473]
- system: linking-ccks2019
  experiment: linking-ccks2019
  evaluate: [split=test]
  tolerance: 0.01
  use: trained on 2 of its 2,000 inputs
  data: ccks2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:a0c8319f
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 2000
  seeds:
    0: {accuracy: 0.955462, accuracy_linkable: 0.944903, nil_precision: 0.976134, nil_recall: 0.963749, candidate_recall: 0.996371, accuracy_retrieved: 0.948344}
  intervals:
    accuracy: [0.950102, 0.9601]
  cost: {startup_seconds: 4.94, items_per_second: 210.43, peak_memory_mb: 624, disk_mb: 6.71}
- system: linking-most-frequent
  experiment: linking-most-frequent
  train: [dataset=ccks2019]
  evaluate: [split=test]
  tolerance: 0.005
  data: ccks2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:a0c8319f
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 2000
  seeds:
    0: {accuracy: 0.955027, accuracy_linkable: 0.943913, nil_precision: 0.975623, nil_recall: 0.963749}
  intervals:
    accuracy: [0.94967, 0.959804]
- system: linking-always-nil
  experiment: linking-always-nil
  train: [dataset=ccks2019]
  evaluate: [split=test]
  tolerance: 0.0
  data: ccks2019-test
  signature: linking|nlpcc2014-micro-accuracy|gold:a0c8319f
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 2000
  seeds:
    0: {accuracy: 0.560279, accuracy_linkable: 0.0, nil_precision: 0.560279, nil_recall: 1.0}
  intervals:
    accuracy: [0.548205, 0.572339]
- system: linking-ccks2019
  experiment: linking-ccks2019
  evaluate: [split=test-ambiguous]
  tolerance: 0.01
  data: ccks2019-test-ambiguous
  signature: linking|nlpcc2014-micro-accuracy|gold:c9ff4ca4
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 584
  seeds:
    0: {accuracy: 0.865248, accuracy_linkable: 0.884384, nil_precision: 0.7, nil_recall: 0.538462, candidate_recall: 1.0, accuracy_retrieved: 0.884384}
  intervals:
    accuracy: [0.840023, 0.890147]
  cost: {startup_seconds: 5.1, items_per_second: 175.72, peak_memory_mb: 632, disk_mb: 6.71}
- system: linking-most-frequent
  experiment: linking-most-frequent
  train: [dataset=ccks2019]
  evaluate: [split=test-ambiguous]
  tolerance: 0.005
  data: ccks2019-test-ambiguous
  signature: linking|nlpcc2014-micro-accuracy|gold:c9ff4ca4
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 584
  seeds:
    0: {accuracy: 0.859574, accuracy_linkable: 0.881381, nil_precision: 0.678571, nil_recall: 0.487179}
  intervals:
    accuracy: [0.83262, 0.885034]
- system: linking-always-nil
  experiment: linking-always-nil
  train: [dataset=ccks2019]
  evaluate: [split=test-ambiguous]
  tolerance: 0.0
  data: ccks2019-test-ambiguous
  signature: linking|nlpcc2014-micro-accuracy|gold:c9ff4ca4
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 584
  seeds:
    0: {accuracy: 0.055319, accuracy_linkable: 0.0, nil_precision: 0.055319, nil_recall: 1.0}
  intervals:
    accuracy: [0.039196, 0.072753]
