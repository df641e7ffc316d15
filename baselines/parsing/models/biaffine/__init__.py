"""A joint tagger and biaffine parser (Dozat and Manning, 2017) on a pretrained encoder."""
