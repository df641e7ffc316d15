# @package _global_
# A spaCy pipeline that you have installed, from the extra of that name; needs no training
baseline:
  _target_: baselines.ner.models.spacy.Spacy
  pipeline: ru_core_news_lg  # the name of an installed pipeline, or its folder
  exclude: []                # components that are not loaded, such as [parser,lemmatizer]
  predict_batch_size: 16     # in documents
