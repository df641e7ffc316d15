"""Morphology and dependency syntax, as Naeval and CoNLL 2018 score them."""
