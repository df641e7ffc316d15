"""AutoExtend (Rothe and Schütze, 2015): sense vectors from word vectors and a thesaurus."""
