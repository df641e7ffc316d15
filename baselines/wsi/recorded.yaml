format_version: 1
results:
- system: wsi-rich-wiki-wiki
  experiment: wsi-rich-wiki-wiki
  tolerance: 0.03
  note: knowledge-rich; its own default setting was chosen on these words
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.971967}
  intervals:
    ari: [0.93982, 1.0]
  cost: {startup_seconds: 15.97, items_per_second: 3.82, peak_memory_mb: 3642, disk_mb: 2256.71}
- system: wsi-sense-encoder
  experiment: wsi-sense-encoder
  evaluate: [dataset=wiki-wiki, split=train]
  tolerance: 0.03
  note: knowledge-rich, one setting for all sets; it was chosen on the training words
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.747466}
  intervals:
    ari: [0.633278, 1.0]
  cost: {startup_seconds: 14.78, items_per_second: 9.51, peak_memory_mb: 2920, disk_mb: 2256.71}
- system: wsi-blend
  experiment: wsi-blend
  tolerance: 0.02
  note: XLM-R base with LaBSE; the blend was designed on bts-rnc
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.786431}
  intervals:
    ari: [0.575322, 1.0]
  cost: {startup_seconds: 16.04, items_per_second: 3.93, peak_memory_mb: 4255, disk_mb: 3030.52}
- system: wsi-bert-clustering
  experiment: wsi-bert-clustering
  tolerance: 0.02
  note: LaBSE
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.653971}
  intervals:
    ari: [0.321017, 0.892892]
- system: wsi-wiki-wiki
  experiment: wsi-wiki-wiki
  tolerance: 0.02
  note: LaBSE uncentred; that default was chosen on these words
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.954245}
  intervals:
    ari: [0.892892, 1.0]
  cost: {startup_seconds: 5.37, items_per_second: 19.1, peak_memory_mb: 2730, disk_mb: 1897.36}
- system: wsi-sense-inventory
  experiment: wsi-sense-inventory
  tolerance: 0.02
  note: knowledge-rich
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.43538}
  intervals:
    ari: [0.139135, 1.0]
- system: wsi-autoextend
  experiment: wsi-autoextend
  evaluate: [dataset=wiki-wiki, split=train]
  tolerance: 0.02
  note: knowledge-rich
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.047907}
  intervals:
    ari: [0.0, 0.105146]
  cost: {startup_seconds: 8.5, items_per_second: 397.59, peak_memory_mb: 1139, disk_mb: 402.62}
- system: wsi-word2vec-ruslit
  experiment: wsi-word2vec-ruslit
  tolerance: 0.05
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.139454}
  intervals:
    ari: [-0.00046, 0.355337]
- system: wsi-adagram-ruslit
  experiment: wsi-adagram-ruslit
  evaluate: [dataset=wiki-wiki, split=train]
  tolerance: 0.05
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.029226}
  intervals:
    ari: [-0.051623, 0.150407]
- system: wsi-adagram-news
  experiment: wsi-adagram-news
  evaluate: [dataset=wiki-wiki, split=train]
  tolerance: 0.05
  note: news and RusLit, from navec; refitted
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.412665}
  intervals:
    ari: [0.300392, 0.580022]
  cost: {startup_seconds: 2.41, items_per_second: 440.1, peak_memory_mb: 544, disk_mb: 97.91}
- system: wsi-one-cluster
  experiment: wsi-one-cluster
  tolerance: 0.0
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.0}
    1: {ari: 0.0}
    2: {ari: 0.0}
  intervals:
    ari: [0.0, 0.0]
- system: wsi-singletons
  experiment: wsi-singletons
  tolerance: 0.0
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.0}
    1: {ari: 0.0}
    2: {ari: 0.0}
  intervals:
    ari: [0.0, 0.0]
- system: wsi-random
  experiment: wsi-random
  tolerance: 0.02
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.000368}
    1: {ari: -0.009966}
    2: {ari: -0.004765}
  intervals:
    ari: [-0.012311, -0.000388]
- system: organisers-adagram
  output: {repo: nlpub/russe-wsi-kit, commit: b5e20a589bceab8e0a98b30cba9b813bd6558c6e, path: data/main/wiki-wiki/train.baseline-adagram.csv, sha256: 158fee5f60a1dbf99a7fbb1bf1286d4c830ef9958cc0372c2729488f8fc69088}
  evaluate: [task=wsi, dataset=wiki-wiki]
  tolerance: 0.0
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  units: 4
  seeds:
    0: {ari: 0.392449}
  intervals:
    ari: [0.005465, 0.637076]
- system: wsi-rich-bts-rnc
  experiment: wsi-rich-bts-rnc
  tolerance: 0.03
  note: knowledge-rich; its defaults were chosen on the training words
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.623681}
  intervals:
    ari: [0.532424, 0.702471]
  cost: {startup_seconds: 8.09, items_per_second: 10.7, peak_memory_mb: 3747, disk_mb: 2256.71}
- system: wsi-sense-encoder
  experiment: wsi-sense-encoder
  evaluate: [dataset=bts-rnc, split=train]
  tolerance: 0.03
  note: knowledge-rich, one setting for all sets; it was chosen on the training words
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.615578}
  intervals:
    ari: [0.520034, 0.698427]
  cost: {startup_seconds: 13.62, items_per_second: 8.5, peak_memory_mb: 3063, disk_mb: 2256.71}
- system: wsi-bts-rnc
  experiment: wsi-bts-rnc
  tolerance: 0.02
  note: XLM-R base with LaBSE; the blend was designed on bts-rnc
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.502896}
  intervals:
    ari: [0.400806, 0.594767]
  cost: {startup_seconds: 19.66, items_per_second: 3.14, peak_memory_mb: 3797, disk_mb: 3030.52}
- system: wsi-blend
  experiment: wsi-blend
  evaluate: [dataset=bts-rnc, split=train]
  tolerance: 0.02
  note: the ready system; the blend was designed on bts-rnc
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.470449}
  intervals:
    ari: [0.357486, 0.576954]
  cost: {startup_seconds: 12.47, items_per_second: 3.94, peak_memory_mb: 4725, disk_mb: 3030.52}
- system: wsi-bert-clustering
  experiment: wsi-bert-clustering
  train: [dataset=bts-rnc]
  tolerance: 0.02
  note: LaBSE
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.260054}
  intervals:
    ari: [0.164885, 0.363964]
- system: wsi-sense-inventory
  experiment: wsi-sense-inventory
  train: [dataset=bts-rnc]
  tolerance: 0.02
  note: knowledge-rich
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.168627}
  intervals:
    ari: [0.111222, 0.228228]
- system: wsi-autoextend
  experiment: wsi-autoextend
  evaluate: [dataset=bts-rnc, split=train]
  tolerance: 0.02
  note: knowledge-rich
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.095138}
  intervals:
    ari: [0.047721, 0.150758]
  cost: {startup_seconds: 8.25, items_per_second: 606.55, peak_memory_mb: 1139, disk_mb: 402.62}
- system: wsi-word2vec-ruslit
  experiment: wsi-word2vec-ruslit
  train: [dataset=bts-rnc]
  tolerance: 0.05
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.066251}
  intervals:
    ari: [0.036339, 0.10012]
- system: wsi-adagram-ruslit
  experiment: wsi-adagram-ruslit
  evaluate: [dataset=bts-rnc, split=train]
  tolerance: 0.05
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.06488}
  intervals:
    ari: [0.036728, 0.098871]
- system: wsi-adagram-news
  experiment: wsi-adagram-news
  evaluate: [dataset=bts-rnc, split=train]
  tolerance: 0.05
  note: news and RusLit, from navec; refitted
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.200054}
  intervals:
    ari: [0.136568, 0.279695]
  cost: {startup_seconds: 2.52, items_per_second: 475.01, peak_memory_mb: 542, disk_mb: 97.91}
- system: wsi-one-cluster
  experiment: wsi-one-cluster
  train: [dataset=bts-rnc]
  tolerance: 0.0
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.0}
    1: {ari: 0.0}
    2: {ari: 0.0}
  intervals:
    ari: [0.0, 0.0]
- system: wsi-singletons
  experiment: wsi-singletons
  train: [dataset=bts-rnc]
  tolerance: 0.0
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.0}
    1: {ari: 0.0}
    2: {ari: 0.0}
  intervals:
    ari: [0.0, 0.0]
- system: wsi-random
  experiment: wsi-random
  train: [dataset=bts-rnc]
  tolerance: 0.02
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.003244}
    1: {ari: -0.00084}
    2: {ari: 0.001647}
  intervals:
    ari: [-0.001467, 0.004748]
- system: organisers-adagram
  output: {repo: nlpub/russe-wsi-kit, commit: b5e20a589bceab8e0a98b30cba9b813bd6558c6e, path: data/main/bts-rnc/train.baseline-adagram.csv, sha256: d8a1d27f23362cfacfed600ec9c86bf0e2d865f23da35d5260eecda305653e11}
  evaluate: [task=wsi, dataset=bts-rnc]
  tolerance: 0.0
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  units: 30
  seeds:
    0: {ari: 0.223731}
  intervals:
    ari: [0.157791, 0.301511]
- system: wsi-rich-active-dict
  experiment: wsi-rich-active-dict
  tolerance: 0.03
  note: knowledge-rich; its defaults were chosen on the training words
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.463903}
  intervals:
    ari: [0.389115, 0.538085]
  cost: {startup_seconds: 7.46, items_per_second: 11.51, peak_memory_mb: 3699, disk_mb: 2256.71}
- system: wsi-sense-encoder
  experiment: wsi-sense-encoder
  evaluate: [dataset=active-dict, split=train]
  tolerance: 0.03
  note: knowledge-rich, one setting for all sets; it was chosen on the training words
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.430695}
  intervals:
    ari: [0.360196, 0.508939]
  cost: {startup_seconds: 8.82, items_per_second: 11.07, peak_memory_mb: 3043, disk_mb: 2256.71}
- system: wsi-active-dict
  experiment: wsi-active-dict
  tolerance: 0.02
  note: XLM-R base with LaBSE; the blend was designed on bts-rnc
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.274713}
  intervals:
    ari: [0.239575, 0.313378]
  cost: {startup_seconds: 12.67, items_per_second: 6.16, peak_memory_mb: 5050, disk_mb: 3030.52}
- system: wsi-blend
  experiment: wsi-blend
  evaluate: [dataset=active-dict, split=train]
  tolerance: 0.02
  note: the ready system; the blend was designed on bts-rnc
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.266266}
  intervals:
    ari: [0.22363, 0.31496]
  cost: {startup_seconds: 11.4, items_per_second: 6.18, peak_memory_mb: 5744, disk_mb: 3030.52}
- system: wsi-bert-clustering
  experiment: wsi-bert-clustering
  train: [dataset=active-dict]
  tolerance: 0.02
  note: LaBSE
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.146565}
  intervals:
    ari: [0.111544, 0.184656]
- system: wsi-sense-inventory
  experiment: wsi-sense-inventory
  train: [dataset=active-dict]
  tolerance: 0.02
  note: knowledge-rich
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.167686}
  intervals:
    ari: [0.128324, 0.214779]
- system: wsi-autoextend
  experiment: wsi-autoextend
  evaluate: [dataset=active-dict, split=train]
  tolerance: 0.02
  note: knowledge-rich
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.032851}
  intervals:
    ari: [0.016162, 0.051569]
  cost: {startup_seconds: 8.99, items_per_second: 1084.58, peak_memory_mb: 1139, disk_mb: 402.62}
- system: wsi-word2vec-ruslit
  experiment: wsi-word2vec-ruslit
  train: [dataset=active-dict]
  tolerance: 0.05
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.165243}
  intervals:
    ari: [0.130186, 0.207689]
- system: wsi-adagram-ruslit
  experiment: wsi-adagram-ruslit
  evaluate: [dataset=active-dict, split=train]
  tolerance: 0.05
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.033625}
  intervals:
    ari: [0.017247, 0.053428]
- system: wsi-adagram-news
  experiment: wsi-adagram-news
  evaluate: [dataset=active-dict, split=train]
  tolerance: 0.05
  note: news and RusLit, from navec; refitted
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.136035}
  intervals:
    ari: [0.108405, 0.170621]
  cost: {startup_seconds: 2.61, items_per_second: 632.84, peak_memory_mb: 535, disk_mb: 97.91}
- system: wsi-one-cluster
  experiment: wsi-one-cluster
  train: [dataset=active-dict]
  tolerance: 0.0
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.0}
    1: {ari: 0.0}
    2: {ari: 0.0}
  intervals:
    ari: [0.0, 0.0]
- system: wsi-singletons
  experiment: wsi-singletons
  train: [dataset=active-dict]
  tolerance: 0.0
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.0}
    1: {ari: 0.0}
    2: {ari: 0.0}
  intervals:
    ari: [0.0, 0.0]
- system: wsi-random
  experiment: wsi-random
  train: [dataset=active-dict]
  tolerance: 0.02
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: -0.006304}
    1: {ari: 0.00391}
    2: {ari: 0.0025}
  intervals:
    ari: [-0.006867, 0.007594]
- system: organisers-adagram
  output: {repo: nlpub/russe-wsi-kit, commit: b5e20a589bceab8e0a98b30cba9b813bd6558c6e, path: data/main/active-dict/train.baseline-adagram.csv, sha256: 155dc981eb081b622693368c2d226e0d39470da0aeec6d7a17e9c38b9573693f}
  evaluate: [task=wsi, dataset=active-dict]
  tolerance: 0.0
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  units: 85
  seeds:
    0: {ari: 0.15993}
  intervals:
    ari: [0.125944, 0.199981]
- system: wsi-sense-encoder
  experiment: wsi-sense-encoder
  evaluate: [dataset=rudsi]
  tolerance: 0.03
  note: knowledge-rich, one setting for all sets
  data: rudsi-test
  signature: wsi|russe2018-weighted-ari|gold:cc999426
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 24
  seeds:
    0: {ari: 0.276389}
  intervals:
    ari: [0.120365, 0.447351]
  cost: {startup_seconds: 11.32, items_per_second: 9.08, peak_memory_mb: 3059, disk_mb: 2256.71}
- system: wsi-word2vec-news
  experiment: wsi-word2vec-news
  train: [dataset=wiki-wiki]
  tolerance: 0.05
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 4
  seeds:
    0: {ari: 0.447369}
  intervals:
    ari: [0.183743, 0.786494]
  cost: {startup_seconds: 2.53, items_per_second: 963.87, peak_memory_mb: 445, disk_mb: 16.3}
- system: wsi-word2vec-news
  experiment: wsi-word2vec-news
  train: [dataset=bts-rnc]
  tolerance: 0.05
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 30
  seeds:
    0: {ari: 0.106856}
  intervals:
    ari: [0.058192, 0.169303]
  cost: {startup_seconds: 4.88, items_per_second: 780.97, peak_memory_mb: 445, disk_mb: 16.3}
- system: wsi-word2vec-news
  experiment: wsi-word2vec-news
  train: [dataset=active-dict]
  tolerance: 0.05
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 85
  seeds:
    0: {ari: 0.176807}
  intervals:
    ari: [0.14227, 0.215941]
  cost: {startup_seconds: 3.4, items_per_second: 653.08, peak_memory_mb: 445, disk_mb: 16.3}
