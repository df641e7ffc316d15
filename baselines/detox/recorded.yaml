format_version: 1
results:
- system: detox-best
  experiment: detox-best
  evaluate: [metrics=chrf]
  tolerance: 0.005
  data: russe_detox-dev
  signature: detox|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 800
  seeds:
    0: {chrf: 0.576231, chrf_multi: 0.738686}
  intervals:
    chrf_multi: [0.72345, 0.753669]
  cost: {startup_seconds: 9.71, items_per_second: 5.18, peak_memory_mb: 2132, disk_mb: 3026.87}
- system: detox-edit-tagger
  experiment: detox-edit-tagger
  evaluate: [metrics=chrf]
  tolerance: 0.005
  data: russe_detox-dev
  signature: detox|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 800
  seeds:
    0: {chrf: 0.562181, chrf_multi: 0.726332}
  intervals:
    chrf_multi: [0.710882, 0.741444]
- system: detox-copy
  experiment: detox-copy
  evaluate: [metrics=chrf]
  tolerance: 0.0
  data: russe_detox-dev
  signature: detox|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 800
  seeds:
    0: {chrf: 0.548901, chrf_multi: 0.695796}
  intervals:
    chrf_multi: [0.680684, 0.710572]
- system: detox-delete
  experiment: detox-delete
  evaluate: [metrics=chrf]
  tolerance: 0.0
  data: russe_detox-dev
  signature: detox|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 800
  seeds:
    0: {chrf: 0.519729, chrf_multi: 0.669217}
  intervals:
    chrf_multi: [0.655583, 0.682647]
- system: organisers-ruT5
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/t5_base_10000_dev.txt, sha256: 7e090fb33b8503cc8173273a815d98d3c68fc66b02f0fc9593993ef2098026ee}
  evaluate: [task=detox, metrics=chrf]
  tolerance: 0.0
  data: russe_detox-dev
  signature: detox|chrf:russe2022+sacrebleu2|gold:d180f383
  units: 800
  seeds:
    0: {chrf: 0.57904, chrf_multi: 0.73618}
  intervals:
    chrf_multi: [0.720506, 0.750834]
- system: organisers-delete
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/delete_dev.txt, sha256: ab015ead89788ac56421d5d12fc80cc813cd5b0308eab89343b9ada1833ce481}
  evaluate: [task=detox, metrics=chrf]
  tolerance: 0.0
  data: russe_detox-dev
  signature: detox|chrf:russe2022+sacrebleu2|gold:d180f383
  units: 800
  seeds:
    0: {chrf: 0.524504, chrf_multi: 0.675421}
  intervals:
    chrf_multi: [0.661374, 0.688792]
- system: detox-best
  experiment: detox-best
  evaluate: [protocol=local]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-dev
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 800
  seeds:
    0: {sta: 0.903734, sim: 0.845667, fl: 0.940415, j: 0.717907, chrf: 0.576231, chrf_multi: 0.738686}
  intervals:
    j: [0.702673, 0.733366]
  cost: {startup_seconds: 9.11, items_per_second: 5.0, peak_memory_mb: 2095, disk_mb: 3026.87}
- system: detox-edit-tagger
  experiment: detox-edit-tagger
  evaluate: [protocol=local]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-dev
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 800
  seeds:
    0: {sta: 0.859264, sim: 0.868805, fl: 0.905065, j: 0.670682, chrf: 0.562168, chrf_multi: 0.726073}
  intervals:
    j: [0.652621, 0.687842]
  cost: {startup_seconds: 6.02, items_per_second: 31.91, peak_memory_mb: 1128, disk_mb: 1896.52}
- system: detox-copy
  experiment: detox-copy
  evaluate: [protocol=local]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-dev
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 800
  seeds:
    0: {sta: 0.225775, sim: 1.0, fl: 1.0, j: 0.225775, chrf: 0.548901, chrf_multi: 0.695796}
  intervals:
    j: [0.208474, 0.244412]
- system: detox-delete
  experiment: detox-delete
  evaluate: [protocol=local]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-dev
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|chrf:russe2022+sacrebleu2|gold:d180f383
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 800
  seeds:
    0: {sta: 0.634505, sim: 0.8607, fl: 0.826916, j: 0.434714, chrf: 0.519729, chrf_multi: 0.669217}
  intervals:
    j: [0.413358, 0.456469]
- system: organisers-ruT5
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/t5_base_10000_dev.txt, sha256: 7e090fb33b8503cc8173273a815d98d3c68fc66b02f0fc9593993ef2098026ee}
  evaluate: [task=detox, protocol=local]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-dev
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|chrf:russe2022+sacrebleu2|gold:d180f383
  units: 800
  seeds:
    0: {sta: 0.911284, sim: 0.807679, fl: 0.976469, j: 0.711677, chrf: 0.57904, chrf_multi: 0.73618}
  intervals:
    j: [0.696931, 0.725307]
- system: organisers-delete
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/delete_dev.txt, sha256: ab015ead89788ac56421d5d12fc80cc813cd5b0308eab89343b9ada1833ce481}
  evaluate: [task=detox, protocol=local]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-dev
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|chrf:russe2022+sacrebleu2|gold:d180f383
  units: 800
  seeds:
    0: {sta: 0.596611, sim: 0.873903, fl: 0.836815, j: 0.419197, chrf: 0.524504, chrf_multi: 0.675421}
  intervals:
    j: [0.398654, 0.441777]
- system: first-reference
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/input/dev.tsv, sha256: 002601c4f1a7c4ebf4752ca8494effc560581d48be45dc2283236fe74f1c43ae}
  evaluate: [task=detox, protocol=local]
  tolerance: 0.03
  note: not the official J; chrF compares it with itself
  data: russe_detox-dev
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|chrf:russe2022+sacrebleu2|gold:d180f383
  units: 800
  seeds:
    0: {sta: 0.959177, sim: 0.672974, fl: 0.96015, j: 0.617515, chrf: 0.825773, chrf_multi: 1.0}
  intervals:
    j: [0.600711, 0.634088]
- system: organisers-ruT5
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/t5_base_10000_dev.txt, sha256: 7e090fb33b8503cc8173273a815d98d3c68fc66b02f0fc9593993ef2098026ee}
  evaluate: [experiment=detox-sim-labse, split=dev]
  tolerance: 0.0005
  note: SIM by the full LaBSE
  data: russe_detox-dev
  signature: detox|russe2022|sim:sentence-transformers/LaBSE@836121a0|chrf:russe2022+sacrebleu2|gold:d180f383
  units: 800
  seeds:
    0: {sim: 0.807764, chrf: 0.57904, chrf_multi: 0.73618}
  intervals:
    chrf_multi: [0.720506, 0.750834]
- system: organisers-delete
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/delete_dev.txt, sha256: ab015ead89788ac56421d5d12fc80cc813cd5b0308eab89343b9ada1833ce481}
  evaluate: [experiment=detox-sim-labse, split=dev]
  tolerance: 0.0005
  note: SIM by the full LaBSE
  data: russe_detox-dev
  signature: detox|russe2022|sim:sentence-transformers/LaBSE@836121a0|chrf:russe2022+sacrebleu2|gold:d180f383
  units: 800
  seeds:
    0: {sim: 0.874085, chrf: 0.524504, chrf_multi: 0.675421}
  intervals:
    chrf_multi: [0.661374, 0.688792]
- system: organisers-ruT5
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/t5_base_10000_test.txt, sha256: eb67709aa5471551053fd5eb76339d3467d1e3b43d533474cc7011bce71b3064}
  evaluate: [experiment=detox-sim-labse, split=test]
  tolerance: 0.0005
  note: SIM by the full LaBSE
  data: russe_detox-test
  signature: detox|russe2022|sim:sentence-transformers/LaBSE@836121a0|gold:ab5e32ea
  units: 875
  seeds:
    0: {sim: 0.827113}
  intervals:
    sim: [0.816787, 0.836746]
- system: organisers-ruPrompts
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/ruprompts_test.txt, sha256: f76dc1ea9a91321b6499bfd84713f9d3d47c5738673b2aee3e7b65d7a23326c4}
  evaluate: [experiment=detox-sim-labse, split=test]
  tolerance: 0.0005
  note: SIM by the full LaBSE
  data: russe_detox-test
  signature: detox|russe2022|sim:sentence-transformers/LaBSE@836121a0|gold:ab5e32ea
  units: 875
  seeds:
    0: {sim: 0.792606}
  intervals:
    sim: [0.780926, 0.804129]
- system: organisers-delete
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/delete_test.txt, sha256: c71a6697958873ebada1dba57430c18a585915f07b9f4f5175a4a3c423eab303}
  evaluate: [experiment=detox-sim-labse, split=test]
  tolerance: 0.0005
  note: SIM by the full LaBSE
  data: russe_detox-test
  signature: detox|russe2022|sim:sentence-transformers/LaBSE@836121a0|gold:ab5e32ea
  units: 875
  seeds:
    0: {sim: 0.8863}
  intervals:
    sim: [0.879583, 0.892544]
- system: organisers-ruT5
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/t5_base_10000_test.txt, sha256: eb67709aa5471551053fd5eb76339d3467d1e3b43d533474cc7011bce71b3064}
  evaluate: [task=detox, protocol=local, split=test]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-test
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|gold:ab5e32ea
  units: 875
  seeds:
    0: {sta: 0.924209, sim: 0.8271, fl: 0.978481, j: 0.742875}
  intervals:
    j: [0.73042, 0.755367]
- system: organisers-ruPrompts
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/ruprompts_test.txt, sha256: f76dc1ea9a91321b6499bfd84713f9d3d47c5738673b2aee3e7b65d7a23326c4}
  evaluate: [task=detox, protocol=local, split=test]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-test
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|gold:ab5e32ea
  units: 875
  seeds:
    0: {sta: 0.922654, sim: 0.792588, fl: 0.978739, j: 0.707999}
  intervals:
    j: [0.694094, 0.72202]
- system: organisers-delete
  output: {repo: s-nlp/russe_detox_2022, commit: a2f79da9f0c11de5c6c0f55a62899db1eff426ff, path: data/output/delete_test.txt, sha256: c71a6697958873ebada1dba57430c18a585915f07b9f4f5175a4a3c423eab303}
  evaluate: [task=detox, protocol=local, split=test]
  tolerance: 0.03
  note: not the official J
  data: russe_detox-test
  signature: detox|local|sta:sta@966966f4|sim:labse-en-ru@ce3a6154|fl:fl@e75993cb|gold:ab5e32ea
  units: 875
  seeds:
    0: {sta: 0.599472, sim: 0.88626, fl: 0.871402, j: 0.446851}
  intervals:
    j: [0.425739, 0.467947]
- system: ruT5-base
  published: The organisers of RUSSE 2022
  note: neither it nor these scorers have been run by us
  data: russe_detox-dev
  signature: RUSSE 2022's official scorers, on dev
  seeds:
    0: {j: 0.5, sta: 0.75, sim: 0.81, fl: 0.82}
- system: Delete
  published: The organisers of RUSSE 2022
  note: these scorers have not been run by us
  data: russe_detox-dev
  signature: RUSSE 2022's official scorers, on dev
  seeds:
    0: {j: 0.36, sta: 0.53, sim: 0.87, fl: 0.82}
- system: ruT5-base
  published: The organisers of RUSSE 2022
  note: neither it nor these scorers have been run by us
  data: russe_detox-test
  signature: RUSSE 2022's official scorers, on test
  seeds:
    0: {j: 0.56, sta: 0.796, sim: 0.827, fl: 0.837}
- system: ruPrompts
  published: The organisers of RUSSE 2022
  note: neither it nor these scorers have been run by us
  data: russe_detox-test
  signature: RUSSE 2022's official scorers, on test
  seeds:
    0: {j: 0.528, sta: 0.811, sim: 0.793, fl: 0.804}
- system: Delete
  published: The organisers of RUSSE 2022
  note: these scorers have not been run by us
  data: russe_detox-test
  signature: RUSSE 2022's official scorers, on test
  seeds:
    0: {j: 0.406, sta: 0.558, sim: 0.887, fl: 0.852}
- system: detox-t5-paradetox
  experiment: detox-t5-paradetox
  evaluate: [split=test, metrics=chrf]
  tolerance: 0.01
  note: t5-small
  data: paradetox-test
  signature: detox|chrf:russe2022+sacrebleu2|gold:4db04675
  hardware: Intel Xeon 2.60GHz × 2, fp32
  precision: fp32
  units: 597
  seeds:
    0: {chrf: 0.535819, chrf_multi: 0.788422}
  intervals:
    chrf_multi: [0.771727, 0.804187]
- system: detox-copy
  experiment: detox-copy
  train: [dataset=paradetox]
  evaluate: [split=test, metrics=chrf]
  tolerance: 0.0
  data: paradetox-test
  signature: detox|chrf:russe2022+sacrebleu2|gold:4db04675
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 597
  seeds:
    0: {chrf: 0.522477, chrf_multi: 0.758232}
  intervals:
    chrf_multi: [0.741882, 0.77277]
- system: detox-prompted-paradetox
  experiment: detox-prompted-paradetox
  evaluate: [split=test, metrics=chrf]
  tolerance: 0.01
  note: SmolLM2-135M, five examples; 1 question unanswered
  data: paradetox-test
  signature: detox|chrf:russe2022+sacrebleu2|gold:4db04675
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 597
  seeds:
    0: {chrf: 0.495614, chrf_multi: 0.71674}
  intervals:
    chrf_multi: [0.699919, 0.731555]
  cost: {startup_seconds: 4.27, items_per_second: 11.16, peak_memory_mb: 1251, disk_mb: 0.0}
- system: detox-tuned-paradetox
  experiment: detox-tuned-paradetox
  evaluate: [split=test, metrics=chrf]
  tolerance: 0.01
  note: SmolLM2-135M with LoRA
  data: paradetox-test
  signature: detox|chrf:russe2022+sacrebleu2|gold:4db04675
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 597
  seeds:
    0: {chrf: 0.514973, chrf_multi: 0.766037}
  intervals:
    chrf_multi: [0.746799, 0.783118]
  cost: {startup_seconds: 6.07, items_per_second: 6.88, peak_memory_mb: 2806, disk_mb: 19.59}
