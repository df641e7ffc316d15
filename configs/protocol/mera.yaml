# Detox: the scorers of MERA's ruDetox (not run: we have no figures for them)
_target_: baselines.detox.protocol.Mera
name: mera
calibration: harness  # STA's curve for all three factors, as MERA scores submissions; human_benchmark takes each one's own
curves: null          # curves from `baselines votes`, or your own copy of score_calibrations_ru.pkl
sta:
  model: IlyaGusev/rubertconv_toxic_clf  # a Hub id, a model's folder or a run folder
  revision: null                         # a Hub commit; null takes the latest, and the signature says which
sim:
  model: s-nlp/rubert-base-cased-conversational-paraphrase-v1
  revision: null
fl:
  model: s-nlp/ruRoberta-large-RuCoLa-v1
  revision: null
