"""A small convolutional tagger over word vectors and spelling, which is fast on a CPU."""
