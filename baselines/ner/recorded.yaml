format_version: 1
results:
- system: ner-best
  experiment: ner-best
  evaluate: [dataset=factru, split=all]
  tolerance: 0.005
  data: factru-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:14a23625
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 254
  seeds:
    0: {f1: 0.912008, f1_loc: 0.92442, f1_org: 0.839023, f1_per: 0.972583, span_f1: 0.892704, precision: 0.909891, recall: 0.914186, span_precision: 0.900015, span_recall: 0.88551}
  intervals:
    f1: [0.901771, 0.921479]
  cost: {startup_seconds: 12.23, items_per_second: 0.59, peak_memory_mb: 5174, disk_mb: 6042.66}
- system: ner-collection5
  experiment: ner-collection5
  evaluate: [dataset=factru, split=all]
  tolerance: 0.005
  data: factru-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:14a23625
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 254
  seeds:
    0: {f1: 0.908665, f1_loc: 0.921447, f1_org: 0.836283, f1_per: 0.968266, span_f1: 0.888104, precision: 0.908265, recall: 0.909075, span_precision: 0.896637, span_recall: 0.879732}
  intervals:
    f1: [0.897524, 0.918925]
  cost: {startup_seconds: 4.25, items_per_second: 3.94, peak_memory_mb: 2991, disk_mb: 1895.04}
- system: ner-student
  experiment: ner-student
  evaluate: [dataset=factru, split=all]
  tolerance: 0.005
  data: factru-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:14a23625
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 254
  seeds:
    0: {f1: 0.901683, f1_loc: 0.922744, f1_org: 0.817244, f1_per: 0.96506, span_f1: 0.880123, precision: 0.902091, recall: 0.901713, span_precision: 0.886848, span_recall: 0.873499}
  intervals:
    f1: [0.890005, 0.912831]
  cost: {startup_seconds: 3.77, items_per_second: 172.77, peak_memory_mb: 588, disk_mb: 89.36}
- system: ner-slovnet
  experiment: ner-slovnet
  evaluate: [dataset=factru, split=all]
  tolerance: 0.0005
  data: factru-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:14a23625
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 254
  seeds:
    0: {f1: 0.899596, f1_loc: 0.914786, f1_org: 0.825239, f1_per: 0.958763, span_f1: 0.878786}
  intervals:
    f1: [0.887765, 0.911274]
  cost: {startup_seconds: 1.26, items_per_second: 72.94, peak_memory_mb: 279, disk_mb: 29.02}
- system: slovnet
  published: Naeval's README
  data: factru-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:14a23625
  hardware: cost on a CPU, with Naeval's texts
  seeds:
    0: {f1: 0.9, f1_per: 0.959, f1_loc: 0.915, f1_org: 0.825}
  cost: {startup_seconds: 1.0, disk_mb: 27, peak_memory_mb: 205, items_per_second: 25.3}
- system: slovnet_bert
  published: Naeval's README
  data: factru-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:14a23625
  hardware: cost on a GTX 1080 Ti, with Naeval's texts
  seeds:
    0: {f1: 0.911, f1_per: 0.973, f1_loc: 0.928, f1_org: 0.831}
  cost: {startup_seconds: 5.0, disk_mb: 473, peak_memory_mb: 9500, items_per_second: 40.0}
- system: deeppavlov_bert
  published: Naeval's README
  data: factru-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:14a23625
  hardware: cost on a GTX 1080 Ti, with Naeval's texts
  seeds:
    0: {f1: 0.908, f1_per: 0.971, f1_loc: 0.928, f1_org: 0.825}
  cost: {startup_seconds: 34.5, disk_mb: 2048, peak_memory_mb: 6144, items_per_second: 13.1}
- system: ner-best
  experiment: ner-best
  evaluate: [dataset=bsnlp, split=all]
  tolerance: 0.005
  data: bsnlp-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:10d70650
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 464
  seeds:
    0: {f1: 0.852305, f1_loc: 0.845899, f1_org: 0.751524, f1_per: 0.959492, span_f1: 0.811596, precision: 0.825156, recall: 0.89196, span_precision: 0.76964, span_recall: 0.85839}
  intervals:
    f1: [0.839, 0.864778]
  cost: {startup_seconds: 13.83, items_per_second: 0.64, peak_memory_mb: 4761, disk_mb: 6042.66}
- system: ner-collection5
  experiment: ner-collection5
  evaluate: [dataset=bsnlp, split=all]
  tolerance: 0.005
  data: bsnlp-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:10d70650
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 464
  seeds:
    0: {f1: 0.849155, f1_loc: 0.845926, f1_org: 0.749943, f1_per: 0.951595, span_f1: 0.808162, precision: 0.821064, recall: 0.889399, span_precision: 0.76627, span_recall: 0.854899}
  intervals:
    f1: [0.835728, 0.861723]
  cost: {startup_seconds: 6.51, items_per_second: 3.56, peak_memory_mb: 2625, disk_mb: 1895.04}
- system: ner-student
  experiment: ner-student
  evaluate: [dataset=bsnlp, split=all]
  tolerance: 0.005
  data: bsnlp-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:10d70650
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 464
  seeds:
    0: {f1: 0.833871, f1_loc: 0.833761, f1_org: 0.724739, f1_per: 0.943111, span_f1: 0.79237, precision: 0.809357, recall: 0.873533, span_precision: 0.749016, span_recall: 0.841052}
  intervals:
    f1: [0.820208, 0.846721]
  cost: {startup_seconds: 3.56, items_per_second: 182.52, peak_memory_mb: 586, disk_mb: 89.36}
- system: ner-slovnet
  experiment: ner-slovnet
  evaluate: [dataset=bsnlp, split=all]
  tolerance: 0.0005
  data: bsnlp-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:10d70650
  hardware: Intel Xeon 2.60GHz × 1, fp32
  precision: fp32
  units: 464
  seeds:
    0: {f1: 0.832146, f1_loc: 0.834152, f1_org: 0.718163, f1_per: 0.944124, span_f1: 0.791721}
  intervals:
    f1: [0.817994, 0.845313]
  cost: {startup_seconds: 1.13, items_per_second: 75.57, peak_memory_mb: 279, disk_mb: 29.02}
- system: slovnet
  published: Naeval's README
  data: bsnlp-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:10d70650
  seeds:
    0: {f1: 0.832, f1_per: 0.944, f1_loc: 0.834, f1_org: 0.718}
- system: slovnet_bert
  published: Naeval's README
  data: bsnlp-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:10d70650
  seeds:
    0: {f1: 0.844, f1_per: 0.96, f1_loc: 0.838, f1_org: 0.733}
- system: deeppavlov_bert
  published: Naeval's README
  data: bsnlp-all
  signature: ner|naeval-token-f1|razdel:0.5.0|gold:10d70650
  seeds:
    0: {f1: 0.845, f1_per: 0.954, f1_loc: 0.84, f1_org: 0.741}
- system: ner-runne
  experiment: ner-runne
  evaluate: [dataset=runne, split=test]
  tolerance: 0.015
  data: runne-test
  signature: ner|runne-macro-f1|gold:e3b313d9
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 93
  seeds:
    0: {macro_f1: 0.755488, few_shot_f1: 0.658288, span_f1: 0.850464, span_precision: 0.853398, span_recall: 0.847551}
  intervals:
    macro_f1: [0.71821, 0.794984]
  cost: {startup_seconds: 7.14, items_per_second: 0.98, peak_memory_mb: 3933, disk_mb: 2257.8}
- system: ner-prompted-wnut17
  experiment: ner-prompted-wnut17
  evaluate: [dataset=wnut17, split=test]
  tolerance: 0.015
  note: SmolLM2-135M, five examples; 217 questions unanswered
  use: trained on 1 of its 1,287 inputs
  data: wnut17-test
  signature: ner|token-f1|spans:all+nested|razdel:0.5.0|gold:08e87aca
  hardware: AMD EPYC × 1, bf16
  precision: bf16
  units: 1287
  seeds:
    0: {f1: 0.068294, f1_corporation: 0.021053, f1_creative-work: 0.0, f1_group: 0.021429, f1_location: 0.158055, f1_person: 0.209231, f1_product: 0.0, span_f1: 0.124816, precision: 0.126865, recall: 0.052138,
      span_precision: 0.300353, span_recall: 0.078777}
  intervals:
    f1: [0.047785, 0.091659]
  cost: {startup_seconds: 6.02, items_per_second: 1.52, peak_memory_mb: 1521, disk_mb: 0.0}
