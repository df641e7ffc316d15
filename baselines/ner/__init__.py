"""Russian named entity recognition, as Naeval scores it."""
