# @package _global_
# Knowledge-rich: sense vectors from word vectors and a thesaurus
baseline:
  _target_: baselines.wsi.models.autoextend.baseline.AutoExtend
  vectors: null  # a file of word vectors; null takes navec's news vectors from the package natasha
  thesaurus: null  # a folder of RuWordNet's XML files; null takes Wiktionary
  lemmas: true  # look up the lemmas of a text's words; false looks up their forms
  word_weight: 0.2  # in the loss: a word is the sum of its lexemes
  lexeme_weight: 0.2  # a lexeme is the same from its word as from its synset
  link_weight: 0.6  # a synset is like its hypernym
  definition_weight: 1  # of a definition's mean word vector in its sense's vector; the paper has 0, which gives unlinked senses equal vectors
  context_words: 25  # words read on each side of the target

trainer:
  epochs: 100  # each is one step on the full gradient
  batch_size: 5  # blocks of ten dimensions
  learning_rate: 0.02
  warmup_fraction: 0
  weight_decay: 0
  max_grad_norm: null
