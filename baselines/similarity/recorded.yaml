format_version: 1
results:
- system: similarity-best
  experiment: similarity-best
  evaluate: [dataset=hj, split=test]
  tolerance: 0.002
  note: supervised; enriched navec, Wiktionary, MiniLM and spelling
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.749885, coverage: 1.0}
  intervals:
    spearman: [0.687145, 0.799086]
  cost: {startup_seconds: 8.35, items_per_second: 221.91, peak_memory_mb: 1445, disk_mb: 487.72}
- system: similarity-best
  experiment: similarity-best
  evaluate: [dataset=rt, split=test]
  tolerance: 0.002
  note: supervised; enriched navec, Wiktionary, MiniLM and spelling
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.919088, coverage: 1.0, accuracy: 0.856514}
  intervals:
    average_precision: [0.906434, 0.930885]
  cost: {startup_seconds: 9.19, items_per_second: 229.51, peak_memory_mb: 1387, disk_mb: 487.72}
- system: similarity-best
  experiment: similarity-best
  evaluate: [dataset=ae, split=test]
  tolerance: 0.002
  note: supervised; enriched navec, Wiktionary, MiniLM and spelling
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.915135, coverage: 1.0, accuracy: 0.82377}
  intervals:
    average_precision: [0.893706, 0.935734]
  cost: {startup_seconds: 8.9, items_per_second: 298.76, peak_memory_mb: 1376, disk_mb: 487.72}
- system: similarity-best
  experiment: similarity-best
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.002
  note: supervised; enriched navec, Wiktionary, MiniLM and spelling
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.949751, coverage: 1.0, accuracy: 0.888741}
  intervals:
    average_precision: [0.94206, 0.957129]
  cost: {startup_seconds: 8.97, items_per_second: 283.9, peak_memory_mb: 1377, disk_mb: 487.72}
- system: similarity-supervised-navec
  experiment: similarity-best
  train: [baseline.wiktionary=false, baseline.model=null]
  evaluate: [dataset=hj, split=test]
  tolerance: 0.002
  note: similarity-best without Wiktionary and MiniLM
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.677087, coverage: 1.0}
  intervals:
    spearman: [0.606502, 0.733076]
  cost: {startup_seconds: 3.06, items_per_second: 4220.7, peak_memory_mb: 734, disk_mb: 0.0}
- system: similarity-supervised-navec
  experiment: similarity-best
  train: [baseline.wiktionary=false, baseline.model=null]
  evaluate: [dataset=rt, split=test]
  tolerance: 0.002
  note: similarity-best without Wiktionary and MiniLM
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.869618, coverage: 1.0, accuracy: 0.784667}
  intervals:
    average_precision: [0.853737, 0.883944]
  cost: {startup_seconds: 3.25, items_per_second: 5122.33, peak_memory_mb: 634, disk_mb: 0.0}
- system: similarity-supervised-navec
  experiment: similarity-best
  train: [baseline.wiktionary=false, baseline.model=null]
  evaluate: [dataset=ae, split=test]
  tolerance: 0.002
  note: similarity-best without Wiktionary and MiniLM
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.91699, coverage: 1.0, accuracy: 0.830943}
  intervals:
    average_precision: [0.896505, 0.937156]
  cost: {startup_seconds: 2.79, items_per_second: 4324.61, peak_memory_mb: 681, disk_mb: 0.0}
- system: similarity-supervised-navec
  experiment: similarity-best
  train: [baseline.wiktionary=false, baseline.model=null]
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.002
  note: similarity-best without Wiktionary and MiniLM
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.923485, coverage: 1.0, accuracy: 0.854097}
  intervals:
    average_precision: [0.913162, 0.932957]
  cost: {startup_seconds: 2.8, items_per_second: 1723.67, peak_memory_mb: 665, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=hj, split=test]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.730334, coverage: 0.993994}
  intervals:
    spearman: [0.664826, 0.779479]
  cost: {startup_seconds: 0.55, items_per_second: 2307.67, peak_memory_mb: 376, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=rt, split=test]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.89038, coverage: 0.960725, accuracy: 0.807918}
  intervals:
    average_precision: [0.875779, 0.903534]
  cost: {startup_seconds: 0.58, items_per_second: 1804.01, peak_memory_mb: 323, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=ae, split=test]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.908339, coverage: 0.996414, accuracy: 0.817623}
  intervals:
    average_precision: [0.883565, 0.931031]
  cost: {startup_seconds: 0.52, items_per_second: 2699.77, peak_memory_mb: 322, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.943565, coverage: 0.991339, accuracy: 0.881412}
  intervals:
    average_precision: [0.935416, 0.951405]
  cost: {startup_seconds: 0.54, items_per_second: 2615.6, peak_memory_mb: 314, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=simlex, split=all]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary
  data: simlex-all
  signature: similarity|naeval-unknown-dropped|gold:560fba97
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 631
  seeds:
    0: {spearman: 0.354102, coverage: 0.996891}
  intervals:
    spearman: [0.287271, 0.416041]
  cost: {startup_seconds: 0.5, items_per_second: 1946.88, peak_memory_mb: 335, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=lrwc, split=all]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary
  data: lrwc-all
  signature: similarity|naeval-unknown-dropped|gold:5c0549f0
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 300
  seeds:
    0: {average_precision: 0.637703, coverage: 0.955377}
  intervals:
    average_precision: [0.615652, 0.65908]
  cost: {startup_seconds: 0.54, items_per_second: 958.94, peak_memory_mb: 335, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=hj, split=all]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary; its settings were chosen on a sample of these pairs
  data: hj-all
  signature: similarity|naeval-unknown-dropped|gold:49251041
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 221
  seeds:
    0: {spearman: 0.753807, coverage: 0.994975}
  intervals:
    spearman: [0.70457, 0.794512]
  cost: {startup_seconds: 0.55, items_per_second: 2459.18, peak_memory_mb: 382, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=rt, split=all]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary; its settings were chosen on a sample of these pairs
  data: rt-all
  signature: similarity|naeval-unknown-dropped|gold:70ec7dff
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 6832
  seeds:
    0: {average_precision: 0.838884, coverage: 0.920204}
  intervals:
    average_precision: [0.830893, 0.847034]
  cost: {startup_seconds: 0.51, items_per_second: 491.37, peak_memory_mb: 393, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=ae, split=all]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary; its settings were chosen on a sample of these pairs
  data: ae-all
  signature: similarity|naeval-unknown-dropped|gold:479b9940
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 294
  seeds:
    0: {average_precision: 0.848135, coverage: 0.992234}
  intervals:
    average_precision: [0.837025, 0.860027]
  cost: {startup_seconds: 0.54, items_per_second: 2510.1, peak_memory_mb: 322, disk_mb: 0.0}
- system: similarity-enriched
  experiment: similarity-enriched
  evaluate: [dataset=ae2, split=all]
  tolerance: 0.001
  note: unsupervised; navec with word forms and Wiktionary; its settings were chosen on a sample of these pairs
  data: ae2-all
  signature: similarity|naeval-unknown-dropped|gold:ea5800c8
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 5795
  seeds:
    0: {average_precision: 0.885846, coverage: 0.940107}
  intervals:
    average_precision: [0.881305, 0.890254]
- system: similarity-enriched-known
  experiment: similarity-enriched
  evaluate: [dataset=simlex, split=all, baseline.known_only=true]
  tolerance: 0.001
  note: similarity-enriched on the words that navec knows
  data: simlex-all
  signature: similarity|naeval-unknown-dropped|gold:560fba97
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 631
  seeds:
    0: {spearman: 0.361325, coverage: 0.929534}
  intervals:
    spearman: [0.292677, 0.423749]
- system: similarity-enriched-known
  experiment: similarity-enriched
  evaluate: [dataset=lrwc, split=all, baseline.known_only=true]
  tolerance: 0.001
  note: similarity-enriched on the words that navec knows
  data: lrwc-all
  signature: similarity|naeval-unknown-dropped|gold:5c0549f0
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 300
  seeds:
    0: {average_precision: 0.645793, coverage: 0.619434}
  intervals:
    average_precision: [0.623227, 0.669091]
- system: similarity-enriched-known
  experiment: similarity-enriched
  evaluate: [dataset=hj, split=all, baseline.known_only=true]
  tolerance: 0.001
  note: similarity-enriched on the words that navec knows; its settings were chosen on a sample of these pairs
  data: hj-all
  signature: similarity|naeval-unknown-dropped|gold:49251041
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 221
  seeds:
    0: {spearman: 0.757194, coverage: 0.972362}
  intervals:
    spearman: [0.708325, 0.798387]
- system: similarity-enriched-known
  experiment: similarity-enriched
  evaluate: [dataset=rt, split=all, baseline.known_only=true]
  tolerance: 0.001
  note: similarity-enriched on the words that navec knows; its settings were chosen on a sample of these pairs
  data: rt-all
  signature: similarity|naeval-unknown-dropped|gold:70ec7dff
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 6832
  seeds:
    0: {average_precision: 0.887201, coverage: 0.506093}
  intervals:
    average_precision: [0.880322, 0.89418]
- system: similarity-enriched-known
  experiment: similarity-enriched
  evaluate: [dataset=ae, split=all, baseline.known_only=true]
  tolerance: 0.001
  note: similarity-enriched on the words that navec knows; its settings were chosen on a sample of these pairs
  data: ae-all
  signature: similarity|naeval-unknown-dropped|gold:479b9940
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 294
  seeds:
    0: {average_precision: 0.854407, coverage: 0.887735}
  intervals:
    average_precision: [0.842553, 0.86617]
- system: similarity-enriched-known
  experiment: similarity-enriched
  evaluate: [dataset=ae2, split=all, baseline.known_only=true]
  tolerance: 0.001
  note: similarity-enriched on the words that navec knows; its settings were chosen on a sample of these pairs
  data: ae2-all
  signature: similarity|naeval-unknown-dropped|gold:ea5800c8
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 5795
  seeds:
    0: {average_precision: 0.929013, coverage: 0.659072}
  intervals:
    average_precision: [0.925309, 0.932734]
- system: similarity-minilm
  experiment: similarity-minilm
  evaluate: [dataset=hj, split=test]
  tolerance: 0.002
  note: centred
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.610038, coverage: 1.0}
  intervals:
    spearman: [0.510164, 0.691522]
  cost: {startup_seconds: 49.7, items_per_second: 48.41, peak_memory_mb: 1405, disk_mb: 487.72}
- system: similarity-minilm
  experiment: similarity-minilm
  evaluate: [dataset=rt, split=test]
  tolerance: 0.002
  note: centred
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.839391, coverage: 1.0, accuracy: 0.764977}
  intervals:
    average_precision: [0.823296, 0.855697]
- system: similarity-minilm
  experiment: similarity-minilm
  evaluate: [dataset=ae, split=test]
  tolerance: 0.002
  note: centred
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.810365, coverage: 1.0, accuracy: 0.702869}
  intervals:
    average_precision: [0.781865, 0.838392]
- system: similarity-minilm
  experiment: similarity-minilm
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.002
  note: centred
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.838819, coverage: 1.0, accuracy: 0.7495}
  intervals:
    average_precision: [0.81908, 0.857118]
- system: similarity-minilm
  experiment: similarity-minilm
  evaluate: [dataset=simlex, split=all]
  tolerance: 0.002
  note: centred
  data: simlex-all
  signature: similarity|naeval-unknown-dropped|gold:560fba97
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 631
  seeds:
    0: {spearman: 0.47213, coverage: 1.0}
  intervals:
    spearman: [0.416526, 0.525626]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=hj, split=test]
  tolerance: 0.0002
  note: the news vectors
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.544819, coverage: 0.975976}
  intervals:
    spearman: [0.459978, 0.619073]
  cost: {startup_seconds: 23.57, items_per_second: 9101.62, peak_memory_mb: 854, disk_mb: 0.0}
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=rt, split=test]
  tolerance: 0.0002
  note: the news vectors
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.69797, coverage: 0.63961, accuracy: 0.595727}
  intervals:
    average_precision: [0.683659, 0.711382]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=ae, split=test]
  tolerance: 0.0002
  note: the news vectors
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.862077, coverage: 0.946209, accuracy: 0.765369}
  intervals:
    average_precision: [0.828278, 0.891181]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.0002
  note: the news vectors
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.853426, coverage: 0.9004, accuracy: 0.762159}
  intervals:
    average_precision: [0.837809, 0.868305]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=simlex, split=all]
  tolerance: 0.0002
  note: the news vectors
  data: simlex-all
  signature: similarity|naeval-unknown-dropped|gold:560fba97
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 631
  seeds:
    0: {spearman: 0.230195, coverage: 0.929534}
  intervals:
    spearman: [0.157263, 0.29516]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=hj, split=all]
  tolerance: 0.0002
  note: the news vectors
  data: hj-all
  signature: similarity|naeval-unknown-dropped|gold:49251041
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 221
  seeds:
    0: {spearman: 0.590433, coverage: 0.969849}
  intervals:
    spearman: [0.52086, 0.652096]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=rt, split=all]
  tolerance: 0.0002
  note: the news vectors
  data: rt-all
  signature: similarity|naeval-unknown-dropped|gold:70ec7dff
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 6832
  seeds:
    0: {average_precision: 0.784059, coverage: 0.506075}
  intervals:
    average_precision: [0.77625, 0.79221]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=ae, split=all]
  tolerance: 0.0002
  note: the news vectors
  data: ae-all
  signature: similarity|naeval-unknown-dropped|gold:479b9940
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 294
  seeds:
    0: {average_precision: 0.866327, coverage: 0.887735}
  intervals:
    average_precision: [0.850477, 0.881136]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=ae2, split=all]
  tolerance: 0.0002
  note: the news vectors
  data: ae2-all
  signature: similarity|naeval-unknown-dropped|gold:ea5800c8
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 5795
  seeds:
    0: {average_precision: 0.860928, coverage: 0.656468}
  intervals:
    average_precision: [0.855085, 0.866723]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=lrwc, split=all]
  tolerance: 0.0002
  note: the news vectors
  data: lrwc-all
  signature: similarity|naeval-unknown-dropped|gold:5c0549f0
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 300
  seeds:
    0: {average_precision: 0.58945, coverage: 0.612264}
  intervals:
    average_precision: [0.564396, 0.613259]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=simlex, split=all, task.protocol=russe]
  tolerance: 0.0002
  note: the news vectors
  data: simlex-all-russe
  signature: similarity|russe2015-unknown-as-0|russe|gold:560fba97
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 631
  seeds:
    0: {spearman: 0.188828, coverage: 0.929534}
  intervals:
    spearman: [0.118694, 0.255838]
- system: similarity-navec
  experiment: similarity-navec
  evaluate: [dataset=lrwc, split=all, task.protocol=russe]
  tolerance: 0.0002
  note: the news vectors
  data: lrwc-all-russe
  signature: similarity|russe2015-unknown-as-0|russe|gold:5c0549f0
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 300
  seeds:
    0: {average_precision: 0.536124, coverage: 0.612264}
  intervals:
    average_precision: [0.514527, 0.555961]
- system: similarity-gensim-news
  experiment: similarity-gensim-news
  evaluate: [dataset=hj, split=test]
  tolerance: 0.03
  note: skip-gram on the news corpus
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.416952, coverage: 0.90991}
  intervals:
    spearman: [0.298573, 0.524821]
  cost: {startup_seconds: 16.35, items_per_second: 384.76, peak_memory_mb: 435, disk_mb: 16.3}
- system: similarity-gensim-news
  experiment: similarity-gensim-news
  evaluate: [dataset=rt, split=test]
  tolerance: 0.03
  note: skip-gram on the news corpus
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.623566, coverage: 0.519062, accuracy: 0.557394}
  intervals:
    average_precision: [0.608293, 0.638912]
- system: similarity-gensim-news
  experiment: similarity-gensim-news
  evaluate: [dataset=ae, split=test]
  tolerance: 0.03
  note: skip-gram on the news corpus
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.799509, coverage: 0.956967, accuracy: 0.705943}
  intervals:
    average_precision: [0.767258, 0.835754]
- system: similarity-gensim-news
  experiment: similarity-gensim-news
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.03
  note: skip-gram on the news corpus
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.775981, coverage: 0.757162, accuracy: 0.680879}
  intervals:
    average_precision: [0.753052, 0.798241]
- system: similarity-adagram-news
  experiment: similarity-adagram-news
  evaluate: [dataset=hj, split=test]
  tolerance: 0.03
  note: the nearest senses of wsi-adagram-news
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.427192, coverage: 0.924925}
  intervals:
    spearman: [0.310257, 0.530438]
- system: similarity-adagram-news
  experiment: similarity-adagram-news
  evaluate: [dataset=rt, split=test]
  tolerance: 0.03
  note: the nearest senses of wsi-adagram-news
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.676408, coverage: 0.664118, accuracy: 0.58253}
  intervals:
    average_precision: [0.659872, 0.690713]
- system: similarity-adagram-news
  experiment: similarity-adagram-news
  evaluate: [dataset=ae, split=test]
  tolerance: 0.03
  note: the nearest senses of wsi-adagram-news
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.831788, coverage: 0.949795, accuracy: 0.756148}
  intervals:
    average_precision: [0.791531, 0.872296]
- system: similarity-adagram-news
  experiment: similarity-adagram-news
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.03
  note: the nearest senses of wsi-adagram-news
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.824702, coverage: 0.876083, accuracy: 0.768155}
  intervals:
    average_precision: [0.803252, 0.844558]
- system: similarity-spelling
  experiment: similarity-spelling
  evaluate: [dataset=hj, split=test]
  tolerance: 0.0002
  note: common character trigrams
  data: hj-test
  signature: similarity|russe2015-unknown-as-0|gold:1f5d0dc3
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 194
  seeds:
    0: {spearman: 0.108756, coverage: 1.0}
  intervals:
    spearman: [0.000682, 0.210378]
  cost: {startup_seconds: 2.75, items_per_second: 178740.92, peak_memory_mb: 40, disk_mb: 0.0}
- system: similarity-spelling
  experiment: similarity-spelling
  evaluate: [dataset=rt, split=test]
  tolerance: 0.0002
  note: common character trigrams
  data: rt-test
  signature: similarity|russe2015-unknown-as-0|gold:74a9933c
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1008
  seeds:
    0: {average_precision: 0.68687, coverage: 1.0, accuracy: 0.62987}
  intervals:
    average_precision: [0.671511, 0.703191]
- system: similarity-spelling
  experiment: similarity-spelling
  evaluate: [dataset=ae, split=test]
  tolerance: 0.0002
  note: common character trigrams
  data: ae-test
  signature: similarity|russe2015-unknown-as-0|gold:5ec94596
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 37
  seeds:
    0: {average_precision: 0.523912, coverage: 1.0, accuracy: 0.54918}
  intervals:
    average_precision: [0.516195, 0.53202]
- system: similarity-spelling
  experiment: similarity-spelling
  evaluate: [dataset=ae2, split=test]
  tolerance: 0.0002
  note: common character trigrams
  data: ae2-test
  signature: similarity|russe2015-unknown-as-0|gold:ae7f7b87
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 340
  seeds:
    0: {average_precision: 0.540566, coverage: 1.0, accuracy: 0.522318}
  intervals:
    average_precision: [0.531559, 0.550595]
- system: RusVectōrēs Taiga skip-gram
  published: Naeval's README
  note: on the pairs that it knows
  data: simlex-all
  signature: similarity|naeval-unknown-dropped|gold:560fba97
  seeds:
    0: {spearman: 0.429}
- system: RusVectōrēs Taiga skip-gram
  published: Naeval's README
  note: on the pairs that it knows
  data: hj-all
  signature: similarity|naeval-unknown-dropped|gold:49251041
  seeds:
    0: {spearman: 0.749}
- system: RusVectōrēs Taiga skip-gram
  published: Naeval's README
  note: on the pairs that it knows
  data: rt-all
  signature: similarity|naeval-unknown-dropped|gold:70ec7dff
  seeds:
    0: {average_precision: 0.871}
- system: navec hudlit
  published: Naeval's README
  note: on the pairs that it knows
  data: ae-all
  signature: similarity|naeval-unknown-dropped|gold:479b9940
  seeds:
    0: {average_precision: 0.931}
- system: navec hudlit
  published: Naeval's README
  note: on the pairs that it knows
  data: ae2-all
  signature: similarity|naeval-unknown-dropped|gold:ea5800c8
  seeds:
    0: {average_precision: 0.923}
- system: RusVectōrēs Taiga skip-gram
  published: Naeval's README
  note: on the pairs that it knows
  data: lrwc-all
  signature: similarity|naeval-unknown-dropped|gold:5c0549f0
  seeds:
    0: {average_precision: 0.639}
