# Detox: the scorers of RUSSE 2022 (not run: we have no figures for them)
_target_: baselines.detox.protocol.Russe2022
name: russe2022
curves: null  # calibration curves that `baselines votes` has fitted
sta:
  model: s-nlp/russian_toxicity_classifier  # a Hub id, a model's folder or a run folder
  revision: null                            # a Hub commit; null takes the latest, and the signature says which
sim:
  model: cointegrated/LaBSE-en-ru
  revision: null
fl:
  model: s-nlp/rubert-base-corruption-detector
  revision: null
