format_version: 1
results:
- system: parsing-wide
  experiment: parsing-wide
  evaluate: [dataset=news]
  tolerance: 0.01
  data: news-all
  signature: parsing|naeval+conll18|words:gold|gold:c91bf147
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 358
  seeds:
    0: {las: 0.928747, uas: 0.952909, morphology: 0.971916, upos: 0.989843, ufeats: 0.963835, conll_las: 0.932441, trees: 1.0}
  intervals:
    las: [0.920785, 0.936508]
- system: parsing-wide
  experiment: parsing-wide
  evaluate: [dataset=social]
  tolerance: 0.01
  data: social-all
  signature: parsing|naeval+conll18|words:gold|gold:cc42122e
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 1000
  seeds:
    0: {las: 0.847261, uas: 0.888099, morphology: 0.912701, upos: 0.964199, ufeats: 0.911217, conll_las: 0.850679, trees: 1.0}
  intervals:
    las: [0.835305, 0.85891]
- system: parsing-wide
  experiment: parsing-wide
  evaluate: [dataset=poetry]
  tolerance: 0.01
  data: poetry-all
  signature: parsing|naeval+conll18|words:gold|gold:f9195a9f
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 983
  seeds:
    0: {las: 0.748165, uas: 0.812704, morphology: 0.888088, upos: 0.957192, ufeats: 0.880878, conll_las: 0.749764, trees: 1.0}
  intervals:
    las: [0.736666, 0.759653]
- system: parsing-wide
  experiment: parsing-wide
  evaluate: [dataset=wiki-dev]
  tolerance: 0.01
  data: wiki-dev-all
  signature: parsing|naeval+conll18|words:gold|gold:5e0b6d19
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 55
  seeds:
    0: {las: 0.904716, uas: 0.931665, morphology: 0.897081, upos: 0.969201, ufeats: 0.880654, conll_las: 0.908566, trees: 1.0}
  intervals:
    las: [0.875, 0.92921]
- system: parsing-wide
  experiment: parsing-wide
  evaluate: [dataset=fiction-dev]
  tolerance: 0.01
  data: fiction-dev-all
  signature: parsing|naeval+conll18|words:gold|gold:483a3a1e
  hardware: AMD EPYC × 2, fp32
  precision: fp32
  units: 65
  seeds:
    0: {las: 0.850598, uas: 0.904382, morphology: 0.953237, upos: 0.9751, ufeats: 0.921315, conll_las: 0.853586, trees: 1.0}
  intervals:
    las: [0.816079, 0.884647]
- system: parsing-slovnet
  experiment: parsing-slovnet
  evaluate: [dataset=news]
  tolerance: 0.0005
  data: news-all
  signature: parsing|naeval+conll18|words:gold|gold:c91bf147
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 358
  seeds:
    0: {las: 0.879809, uas: 0.907356, morphology: 0.961114, upos: 0.984303, ufeats: 0.950446, conll_las: 0.889504, trees: 0.854749}
  intervals:
    las: [0.867118, 0.892927]
  cost: {startup_seconds: 1.89, items_per_second: 440.07, peak_memory_mb: 260, disk_mb: 31.83}
- system: slovnet_bert
  published: Naeval's README
  data: news-all
  signature: parsing|naeval+conll18|words:gold|gold:c91bf147
  seeds:
    0: {las: 0.936, uas: 0.965, morphology: 0.982}
- system: deeppavlov_bert
  published: Naeval's README
  data: news-all
  signature: parsing|naeval+conll18|words:gold|gold:c91bf147
  seeds:
    0: {las: 0.91, uas: 0.962, morphology: 0.951}
- system: parsing-slovnet
  experiment: parsing-slovnet
  evaluate: [dataset=social]
  tolerance: 0.0005
  data: social-all
  signature: parsing|naeval+conll18|words:gold|gold:cc42122e
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1000
  seeds:
    0: {las: 0.655752, uas: 0.725735, morphology: 0.806551, upos: 0.896105, ufeats: 0.846271, conll_las: 0.661689, trees: 0.675}
  intervals:
    las: [0.637481, 0.675076]
  cost: {startup_seconds: 1.41, items_per_second: 434.56, peak_memory_mb: 261, disk_mb: 31.83}
- system: slovnet_bert
  published: Naeval's README
  data: social-all
  signature: parsing|naeval+conll18|words:gold|gold:cc42122e
  seeds:
    0: {las: 0.782, uas: 0.846, morphology: 0.89}
- system: deeppavlov_bert
  published: Naeval's README
  data: social-all
  signature: parsing|naeval+conll18|words:gold|gold:cc42122e
  seeds:
    0: {las: 0.761, uas: 0.844, morphology: 0.892}
- system: parsing-slovnet
  experiment: parsing-slovnet
  evaluate: [dataset=poetry]
  tolerance: 0.0005
  data: poetry-all
  signature: parsing|naeval+conll18|words:gold|gold:f9195a9f
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 983
  seeds:
    0: {las: 0.469147, uas: 0.541827, morphology: 0.664153, upos: 0.852242, ufeats: 0.727451, conll_las: 0.470238, trees: 0.500509}
  intervals:
    las: [0.455872, 0.48285]
  cost: {startup_seconds: 2.13, items_per_second: 221.77, peak_memory_mb: 261, disk_mb: 31.83}
- system: slovnet_bert
  published: Naeval's README
  data: poetry-all
  signature: parsing|naeval+conll18|words:gold|gold:f9195a9f
  seeds:
    0: {las: 0.706, uas: 0.776, morphology: 0.856}
- system: deeppavlov_bert
  published: Naeval's README
  data: poetry-all
  signature: parsing|naeval+conll18|words:gold|gold:f9195a9f
  seeds:
    0: {las: 0.691, uas: 0.784, morphology: 0.865}
- system: parsing-slovnet
  experiment: parsing-slovnet
  evaluate: [dataset=wiki-dev]
  tolerance: 0.0005
  data: wiki-dev-all
  signature: parsing|naeval+conll18|words:gold|gold:5e0b6d19
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 55
  seeds:
    0: {las: 0.733397, uas: 0.787295, morphology: 0.821813, upos: 0.946102, ufeats: 0.826756, conll_las: 0.743022, trees: 0.709091}
  intervals:
    las: [0.682573, 0.782419]
  cost: {startup_seconds: 1.67, items_per_second: 472.54, peak_memory_mb: 260, disk_mb: 31.83}
- system: parsing-slovnet
  experiment: parsing-slovnet
  evaluate: [dataset=fiction-dev]
  tolerance: 0.0005
  data: fiction-dev-all
  signature: parsing|naeval+conll18|words:gold|gold:483a3a1e
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 65
  seeds:
    0: {las: 0.692231, uas: 0.741036, morphology: 0.872302, upos: 0.950199, ufeats: 0.87749, conll_las: 0.693227, trees: 0.8}
  intervals:
    las: [0.640783, 0.752015]
  cost: {startup_seconds: 2.06, items_per_second: 335.28, peak_memory_mb: 260, disk_mb: 31.83}
- system: parsing-slovnet-trees
  experiment: parsing-slovnet-trees
  evaluate: [dataset=news]
  tolerance: 0.0005
  data: news-all
  signature: parsing|naeval+conll18|words:gold|gold:c91bf147
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 358
  seeds:
    0: {las: 0.882733, uas: 0.910742, morphology: 0.961114, upos: 0.984303, ufeats: 0.950446, conll_las: 0.892428, trees: 1.0}
  intervals:
    las: [0.87001, 0.896325]
  cost: {startup_seconds: 1.06, items_per_second: 586.98, peak_memory_mb: 261, disk_mb: 31.83}
- system: parsing-slovnet-trees
  experiment: parsing-slovnet-trees
  evaluate: [dataset=social]
  tolerance: 0.0005
  data: social-all
  signature: parsing|naeval+conll18|words:gold|gold:cc42122e
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 1000
  seeds:
    0: {las: 0.665467, uas: 0.737249, morphology: 0.806551, upos: 0.896105, ufeats: 0.846271, conll_las: 0.671404, trees: 1.0}
  intervals:
    las: [0.647014, 0.685462]
  cost: {startup_seconds: 0.88, items_per_second: 677.31, peak_memory_mb: 261, disk_mb: 31.83}
- system: parsing-slovnet-trees
  experiment: parsing-slovnet-trees
  evaluate: [dataset=poetry]
  tolerance: 0.0005
  data: poetry-all
  signature: parsing|naeval+conll18|words:gold|gold:f9195a9f
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 983
  seeds:
    0: {las: 0.474889, uas: 0.551203, morphology: 0.664153, upos: 0.852242, ufeats: 0.727451, conll_las: 0.475979, trees: 1.0}
  intervals:
    las: [0.461025, 0.489253]
  cost: {startup_seconds: 0.9, items_per_second: 563.09, peak_memory_mb: 261, disk_mb: 31.83}
- system: parsing-slovnet-trees
  experiment: parsing-slovnet-trees
  evaluate: [dataset=wiki-dev]
  tolerance: 0.0005
  data: wiki-dev-all
  signature: parsing|naeval+conll18|words:gold|gold:5e0b6d19
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 55
  seeds:
    0: {las: 0.739172, uas: 0.794995, morphology: 0.821813, upos: 0.946102, ufeats: 0.826756, conll_las: 0.748797, trees: 1.0}
  intervals:
    las: [0.688216, 0.789145]
  cost: {startup_seconds: 0.98, items_per_second: 639.18, peak_memory_mb: 261, disk_mb: 31.83}
- system: parsing-slovnet-trees
  experiment: parsing-slovnet-trees
  evaluate: [dataset=fiction-dev]
  tolerance: 0.0005
  data: fiction-dev-all
  signature: parsing|naeval+conll18|words:gold|gold:483a3a1e
  hardware: AMD EPYC × 1, fp32
  precision: fp32
  units: 65
  seeds:
    0: {las: 0.694223, uas: 0.746016, morphology: 0.872302, upos: 0.950199, ufeats: 0.87749, conll_las: 0.695219, trees: 1.0}
  intervals:
    las: [0.642488, 0.754458]
  cost: {startup_seconds: 0.9, items_per_second: 657.47, peak_memory_mb: 261, disk_mb: 31.83}
