format_version: 1
results:
- system: segmentation-taiga
  experiment: segmentation-taiga
  evaluate: [dataset=taiga, split=all]
  tolerance: 0.005
- system: segmentation-razdel
  experiment: segmentation-razdel
  evaluate: [dataset=taiga, split=all]
  tolerance: 0.0002
- system: segmentation-regex
  experiment: segmentation-regex
  evaluate: [dataset=taiga, split=all]
  tolerance: 0.0002
- system: segmentation-taiga
  experiment: segmentation-taiga
  evaluate: [dataset=gsd, split=all]
  tolerance: 0.005
- system: segmentation-razdel
  experiment: segmentation-razdel
  evaluate: [dataset=gsd, split=all]
  tolerance: 0.0002
- system: segmentation-regex
  experiment: segmentation-regex
  evaluate: [dataset=gsd, split=all]
  tolerance: 0.0002
- system: segmentation-taiga
  experiment: segmentation-taiga
  evaluate: [dataset=pud, split=all]
  tolerance: 0.005
- system: segmentation-razdel
  experiment: segmentation-razdel
  evaluate: [dataset=pud, split=all]
  tolerance: 0.0002
- system: segmentation-regex
  experiment: segmentation-regex
  evaluate: [dataset=pud, split=all]
  tolerance: 0.0002
