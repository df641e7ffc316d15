format_version: 1
results:
- system: wsi-rich-wiki-wiki
  experiment: wsi-rich-wiki-wiki
  tolerance: 0.03
  note: knowledge-rich; its own default setting was chosen on these words
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 2, fp32
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.954218}
  intervals:
    ari: [0.892788, 1.0]
  cost: {startup_seconds: 13.97, items_per_second: 6.49, peak_memory_mb: 1850, disk_mb: 1897.36}
- system: wsi-sense-encoder
  experiment: wsi-sense-encoder
  evaluate: [dataset=wiki-wiki, split=train]
  tolerance: 0.03
  note: knowledge-rich, one setting for all sets; it was chosen on the training words
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 2, fp32
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.666258}
  intervals:
    ari: [0.422937, 1.0]
  cost: {startup_seconds: 13.73, items_per_second: 8.62, peak_memory_mb: 1614, disk_mb: 1897.36}
- system: wsi-blend
  experiment: wsi-blend
  tolerance: 0.02
  note: XLM-R base with LaBSE; the blend was designed on bts-rnc
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.769567}
  intervals:
    ari: [0.42879, 1.0]
  cost: {startup_seconds: 21.68, items_per_second: 1.14, peak_memory_mb: 3724, disk_mb: 3030.52}
- system: wsi-bert-clustering
  experiment: wsi-bert-clustering
  tolerance: 0.02
  note: LaBSE
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.719409}
  intervals:
    ari: [0.32487, 1.0]
- system: wsi-wiki-wiki
  experiment: wsi-wiki-wiki
  tolerance: 0.02
  note: LaBSE uncentred; that default was chosen on these words
  use: cross-validated
  data: wiki-wiki-train
  signature: wsi|russe2018-weighted-ari|gold:3f02301a
  hardware: AMD EPYC × 1, fp32
  precision: bf16
  units: 4
  seeds:
    0: {ari: 0.703682}
  intervals:
    ari: [0.355337, 1.0]
  cost: {startup_seconds: 10.45, items_per_second: 4.51, peak_memory_mb: 1995, disk_mb: 1897.36}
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
    0: {ari: 0.2244}
  intervals:
    ari: [0.139135, 0.360136]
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
    0: {ari: 0.144028}
  intervals:
    ari: [0.020211, 0.337981]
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
  hardware: AMD EPYC × 2, fp32
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.554852}
  intervals:
    ari: [0.457428, 0.651559]
  cost: {startup_seconds: 9.81, items_per_second: 14.1, peak_memory_mb: 2163, disk_mb: 1897.36}
- system: wsi-sense-encoder
  experiment: wsi-sense-encoder
  evaluate: [dataset=bts-rnc, split=train]
  tolerance: 0.03
  note: knowledge-rich, one setting for all sets; it was chosen on the training words
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 2, fp32
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.554852}
  intervals:
    ari: [0.457428, 0.651559]
  cost: {startup_seconds: 12.75, items_per_second: 7.09, peak_memory_mb: 1737, disk_mb: 1897.36}
- system: wsi-bts-rnc
  experiment: wsi-bts-rnc
  tolerance: 0.02
  note: XLM-R base with LaBSE; the blend was designed on bts-rnc
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.448977}
  intervals:
    ari: [0.348694, 0.551111]
  cost: {startup_seconds: 17.5, items_per_second: 1.2, peak_memory_mb: 3830, disk_mb: 3030.52}
- system: wsi-blend
  experiment: wsi-blend
  evaluate: [dataset=bts-rnc, split=train]
  tolerance: 0.02
  note: the ready system; the blend was designed on bts-rnc
  data: bts-rnc-train
  precision: bf16
- system: wsi-bert-clustering
  experiment: wsi-bert-clustering
  train: [dataset=bts-rnc]
  tolerance: 0.02
  note: LaBSE
  use: cross-validated
  data: bts-rnc-train
  signature: wsi|russe2018-weighted-ari|gold:2c16fe03
  hardware: AMD EPYC × 1, fp32
  precision: bf16
  units: 30
  seeds:
    0: {ari: 0.248995}
  intervals:
    ari: [0.161704, 0.340796]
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
    0: {ari: 0.170129}
  intervals:
    ari: [0.111354, 0.230009]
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
    0: {ari: 0.075992}
  intervals:
    ari: [0.038971, 0.121713]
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
  hardware: AMD EPYC × 2, fp32
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.376725}
  intervals:
    ari: [0.315129, 0.443457]
  cost: {startup_seconds: 10.99, items_per_second: 14.94, peak_memory_mb: 1536, disk_mb: 1897.36}
- system: wsi-sense-encoder
  experiment: wsi-sense-encoder
  evaluate: [dataset=active-dict, split=train]
  tolerance: 0.03
  note: knowledge-rich, one setting for all sets; it was chosen on the training words
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 2, fp32
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.337581}
  intervals:
    ari: [0.27554, 0.40571]
  cost: {startup_seconds: 14.67, items_per_second: 8.03, peak_memory_mb: 1573, disk_mb: 1897.36}
- system: wsi-active-dict
  experiment: wsi-active-dict
  tolerance: 0.02
  note: XLM-R base with LaBSE; the blend was designed on bts-rnc
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.284079}
  intervals:
    ari: [0.248623, 0.324306]
  cost: {startup_seconds: 14.69, items_per_second: 2.14, peak_memory_mb: 3463, disk_mb: 3030.52}
- system: wsi-blend
  experiment: wsi-blend
  evaluate: [dataset=active-dict, split=train]
  tolerance: 0.02
  note: the ready system; the blend was designed on bts-rnc
  data: active-dict-train
  precision: bf16
- system: wsi-bert-clustering
  experiment: wsi-bert-clustering
  train: [dataset=active-dict]
  tolerance: 0.02
  note: LaBSE
  use: cross-validated
  data: active-dict-train
  signature: wsi|russe2018-weighted-ari|gold:983d4e98
  hardware: AMD EPYC × 1, fp32
  precision: bf16
  units: 85
  seeds:
    0: {ari: 0.148648}
  intervals:
    ari: [0.110013, 0.194672]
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
    0: {ari: 0.158937}
  intervals:
    ari: [0.121175, 0.204553]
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
    0: {ari: 0.115762}
  intervals:
    ari: [0.085577, 0.153406]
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
  hardware: AMD EPYC × 2, fp32
  precision: bf16
  units: 24
  seeds:
    0: {ari: 0.378493}
  intervals:
    ari: [0.218079, 0.559192]
  cost: {startup_seconds: 11.99, items_per_second: 7.65, peak_memory_mb: 1611, disk_mb: 1897.36}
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
    0: {ari: 0.427457}
  intervals:
    ari: [0.17151, 0.786494]
  cost: {startup_seconds: 4.34, items_per_second: 492.5, peak_memory_mb: 443, disk_mb: 16.3}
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
    0: {ari: 0.125867}
  intervals:
    ari: [0.06959, 0.195188]
  cost: {startup_seconds: 4.77, items_per_second: 609.84, peak_memory_mb: 443, disk_mb: 16.3}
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
    0: {ari: 0.154356}
  intervals:
    ari: [0.122167, 0.19317]
  cost: {startup_seconds: 6.08, items_per_second: 597.89, peak_memory_mb: 443, disk_mb: 16.3}
