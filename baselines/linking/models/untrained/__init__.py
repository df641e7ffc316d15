"""Linking with no labelled data, by the words that a mention shares with a name."""
